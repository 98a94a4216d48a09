// Molt's side of the speed table. The macro ROW chooses the row.
#include <molt/molt.hpp>

#include <utility>

#include "motion.hpp"

#ifndef ROW
#define ROW move
#endif

enum class Row { move, fragmented, systems, spawn, spawn_many, add_remove, lookup };
constexpr Row row = Row::ROW;

struct Work { int entities = 0; };
struct Targets { molt::List<molt::Entity> entities; };
struct Sum { double value = 0; };

template <int... Bit> void add_tags(molt::Commands cmd, molt::Entity e, int bits, std::integer_sequence<int, Bit...>) {
    ((bits >> Bit & 1 ? cmd.add(e, Tag<Bit>{}) : void()), ...);
}

// Spawns at most a million a tick, so that ten million fit in the command buffer.
void populate(molt::Commands cmd, molt::Res<const Work> work, molt::Query<const Position> all, molt::Res<Targets> targets) {
    const int first = static_cast<int>(all.size());
    for (int i = first; i < work->entities && i < first + 1'000'000; ++i) {
        const Velocity v = velocity_of(i);
        [[maybe_unused]] const molt::Entity e = cmd.spawn(Position{row == Row::lookup ? v.x : 0, 0, 0}, v);
        if constexpr (row == Row::fragmented) add_tags(cmd, e, i % 1024, std::make_integer_sequence<int, 10>{});
        if constexpr (row == Row::lookup) targets->entities.push_back(e);
    }
    shuffle(targets->entities.data(), static_cast<int>(targets->entities.size()));
}

void move(Position& p, const Velocity& v, molt::Time t) { advance(p, v, t.dt); }

template <int N> void move_some(Position& p, const Velocity& v, molt::With<Tag<N>>, molt::Time t) { advance(p, v, t.dt); }

template <int N> void spawn_ten(molt::Commands& cmd) {
    for (int i = 0; i < 10; ++i) cmd.spawn(Position{}, velocity_of(i), Tag<N>{});
}

template <int... N> struct Many {
    static void populate(molt::Commands cmd) { (spawn_ten<N>(cmd), ...); }
    static void add_to(molt::Module& m) { m.action<populate>().named("populate"), m.update<move_some<N>...>(); }
};
template <int... N> Many<N...> many(std::integer_sequence<int, N...>);

// These rows work on even ticks, and undo that on odd ones.
bool even(molt::Time t) { return t.tick % 2 == 0; }
bool odd(molt::Time t) { return t.tick % 2 == 1; }

void spawn(molt::Commands cmd) {
    for (int i = 0; i < batch; ++i) cmd.spawn(Position{1, 2, 3}, Velocity{1, 2, 3});
}
void spawn_many(molt::Commands cmd) { cmd.spawn_many(batch, Position{1, 2, 3}, Velocity{1, 2, 3}); }
void despawn(molt::Entity self, molt::With<Position>, molt::Commands cmd) { cmd.despawn(self); }
void add(molt::Entity self, molt::With<Position>, molt::Commands cmd) { cmd.add(self, Health{}); }
void take(molt::Entity self, molt::With<Health>, molt::Commands cmd) { cmd.remove<Health>(self); }

void look_up(molt::Res<const Targets> targets, molt::Query<const Position> all, molt::Res<Sum> sum) {
    float total = 0;
    for (const molt::Entity e : targets->entities)
        if (const Position* p = all.get<const Position>(e)) total += p->x;
    sum->value = static_cast<double>(total);
}

template <Row R> void add_row(molt::Module& m) {
    m.type<Work>();
    if constexpr (R == Row::systems) return decltype(many(std::make_integer_sequence<int, system_count>{}))::add_to(m);
    m.action<populate>();
    if constexpr (R == Row::move || R == Row::fragmented) m.update<move>();
    if constexpr (R == Row::spawn) m.update<spawn>().run_if<even>(), m.update<despawn>().run_if<odd>();
    if constexpr (R == Row::spawn_many) m.update<spawn_many>().run_if<even>(), m.update<despawn>().run_if<odd>();
    if constexpr (R == Row::add_remove) m.update<add>().run_if<even>(), m.update<take>().run_if<odd>();
    if constexpr (R == Row::lookup) m.update<look_up>();
}

MOLT_MODULE(m) { add_row<row>(m); }
