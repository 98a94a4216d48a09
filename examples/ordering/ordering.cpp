// Systems run in the order listed, unless `before` or `after` says otherwise, and only while their `run_if` holds.
// `molt build --schedule` prints the order.
#include <molt/molt.hpp>

struct Bakery {
    bool open = true; // try `set Bakery.open false` in the console
    molt::String done;
};

struct Loaf {};

bool is_open(molt::Res<const Bakery> bakery) { return bakery->open; }
bool once_a_second(molt::Time time) { return time.tick % 60 == 0; }

void weigh(molt::Res<Bakery> bakery) { bakery->done = "weigh"; }
void knead(molt::Res<Bakery> bakery) { bakery->done += ", knead"; }

void bake(molt::Res<Bakery> bakery, molt::Commands cmd) {
    bakery->done += ", bake";
    cmd.spawn(Loaf{});
}

void count(molt::Res<const Bakery> bakery, molt::Query<molt::Entity, molt::With<Loaf>> loaves) {
    molt::log("%s: %zu on the shelf", bakery->done.c_str(), loaves.size());
}

MOLT_MODULE(m) {
    // Commands wait for the end of the phase. `flush` applies them early, so that `count` sees the new loaf.
    m.update<knead, bake, molt::flush, count>().named("baking").run_if<is_open>().run_if<once_a_second>();

    // A name can be that of a system or a group, in this module or another.
    m.update<weigh>().before("baking").run_if<once_a_second>();
}
