// The project that the scripts share. Values in the scene choose how it misbehaves.
#include <molt/molt.hpp>

#include <unistd.h>
#include <cstdio>

struct Position {
    float x = 0;
};
struct Speed {
    float x = 1;
};
struct Rules {
    int crash_at = -1, quit_at = -1, hang_at = -1, talk_at = -1;
    int bonus = 0;
    unsigned dice = 0;
};

void move(Position& p, const Speed& s) { p.x += s.x; }

void obey(molt::Res<Rules> rules, molt::Time time, molt::Random random, molt::Commands cmd) {
    const int tick = static_cast<int>(time.tick);
    rules->dice = static_cast<unsigned>(random.next());
    if (tick == rules->crash_at) *reinterpret_cast<volatile int*>(8) = 1;
    if (tick == rules->quit_at) cmd.quit();
    if (tick == rules->hang_at) pause();
    if (tick == rules->talk_at) {
        std::printf("printed \x1b[2J\n");
        if (write(1, "raw\nunfinished", 14) < 0) cmd.quit();
    }
}

void reward(molt::Res<Rules> rules) { rules->bonus += 10; }
void farewell() { molt::log("unloaded"); }

MOLT_MODULE(m) {
    m.update<move, obey>();
    m.action<reward>();
    m.on_unload<farewell>();
}
