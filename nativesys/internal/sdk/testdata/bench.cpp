// Times the SDK's loops beside plain arrays, and prints "name nanoseconds" for each.
#include <algorithm>
#include <chrono>

#include "fake_world.hpp"

struct Position {
    float x = 0, y = 0, z = 0;
};
struct Velocity {
    float x = 1, y = 2, z = 3;
};
struct Total {
    float value = 0;
};
struct Target {
    molt::Entity entity;
};

void drift(Position& p, const Velocity& v, molt::Time t) {
    p.x += v.x * t.dt;
    p.y += v.y * t.dt;
    p.z += v.z * t.dt;
}
struct Place {
    molt::Vec3 value;
};
struct Speed {
    molt::Vec3 value;
};
void drift_vectors(Place& p, const Speed& v, molt::Time t) { p.value += v.value * t.dt; }
void drift_query(molt::Query<Position, const Velocity> all, molt::Time t) {
    for (auto [p, v] : all) drift(p, v, t);
}
void look_up(const Target& target, molt::Query<const Position> all, molt::Res<Total> total) {
    if (const Position* p = all.get<const Position>(target.entity)) total->value += p->x;
}
void spawn(molt::Entity, molt::Commands commands) { commands.spawn(Position{}, Velocity{}); }
void add(molt::Entity self, molt::Commands commands) { commands.add(self, Velocity{}); }

[[gnu::noinline]] static void drift_arrays(Position* __restrict p, const Velocity* __restrict v, std::size_t n,
                                           float dt) {
    for (std::size_t i = 0; i < n; i++) {
        p[i].x += v[i].x * dt;
        p[i].y += v[i].y * dt;
        p[i].z += v[i].z * dt;
    }
}

template <class Work> static void report(const char* name, double units, Work work) {
    double best = 1e18;
    for (int i = 0; i < 100; i++) {
        fake::commands = {};
        const auto start = std::chrono::steady_clock::now();
        work();
        best =
            std::min(best, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
    }
    std::printf("%s %.3f\n", name, best / units);
}

MOLT_MODULE(m) {}

int main() {
    using namespace fake;
    molt_open(&host);
    constexpr uint32_t n = 100000;
    auto* const p = make<Position>(n);
    auto* const v = make<Velocity>(n);
    auto* const targets = make<Target>(n);
    auto* const entities = make<molt::Entity>(n);
    auto* const index = make<uint64_t>(n);
    for (uint64_t i = 0; i < n; i++) {
        index[i] = uint64_t{1} << 48 | 1 << 28 | i;
        targets[i].entity = entity(molt::Random(i).range(0U, n));
    }
    world = {offset(index), n, 0, 0, n, 0, 0, 0, 0.5F, 0};

    const Spans whole = Spans().add(0, n, entities, {p, v}), bare = Spans().add(0, n, entities, {});
    const Spans aimed = Spans().add(0, n, entities, {targets});
    const Spans vectors = Spans().add(0, n, entities, {make<Place>(n), make<Speed>(n)});
    Spans small;
    for (int i = 0; i < 1024; i++) small.add(0, 10, entities, {make<Position>(10), make<Velocity>(10)});
    molt_query both{offset(place(whole.words)), 1, 0}, one{0, 0, offset(place<uint64_t>({0, offset(p)}))};
    Total& total = *make<Total>();

    report("arrays", n, [&] { drift_arrays(p, v, n, world.dt); });
    report("system", n, [&] { run<drift>(whole); });
    report("vectors", n, [&] { run<drift_vectors>(vectors); });
    report("query", n, [&] { run<drift_query>({}, {&both}); });
    report("span-of-10", 1024, [&] { run<drift>(small); });
    report("get", n, [&] { run<look_up>(aimed, {nullptr, &one, &total}); });
    report("spawn", n, [&] { run<spawn>(bare); });
    report("add", n, [&] { run<add>(bare); });
}
