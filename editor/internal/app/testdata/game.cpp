#include <array>
#include <cstdint>
#include <molt/molt.hpp>

enum class Mood { calm, angry, asleep };

struct Stats {
    int level = 1;
    std::array<float, 3> resist{};
};

struct Item {
    molt::String name = "thing";
    int count = 1;
};

// One field of every kind.
struct Hero {
    float speed = 1;
    int health = 50;
    std::int64_t big = 0;
    double tiny = 0;
    bool flying = false;
    char initial = 'h';
    Mood mood = Mood::calm;
    molt::String motto;
    molt::Entity target;
    molt::Color tint;
    Stats stats;
    molt::List<Item> bag;
};

struct Marked {};

struct Score {
    int jumps = 0;
    int version = 0;
    bool crash = false;
    bool hang = false;
};

void walk(molt::Transform& t, const Hero& hero, molt::Time time) { t.position.y += hero.speed * time.dt * 0.01f; }

void jump(const molt::Input& input, molt::Res<Score> score) {
    if (input.pressed(molt::Key::space)) {
        score->jumps++;
    }
    score->version = 1;
}

void trouble(molt::Res<const Score> score) {
    if (score->crash) {
        *static_cast<volatile int*>(nullptr) = 1;
    }
    for (volatile bool hang = score->hang; hang;) {
    }
}

void cheat(molt::Res<Score> score) {
    score->jumps += 100;
    molt::log("cheated %s", "%s ## \x1b[31m");
}

MOLT_MODULE(m) {
    m.type<Hero>().range("health", 0, 100);
    m.type<Marked>();
    m.update<walk, jump, trouble>();
    m.action<cheat>();
}
