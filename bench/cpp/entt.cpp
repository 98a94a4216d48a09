// EnTT, with views. It has no deferred commands, so its spawns, adds and removes are direct.
#if __has_include(<entt/entt.hpp>)
#include <entt/entt.hpp>

#include "peer.hpp"

namespace {

template <class... Filter> void move(entt::registry& world) {
    world.view<Position, const Velocity, Filter...>().each([](Position& p, const Velocity& v) { advance(p, v, dt); });
}

entt::entity spawn(entt::registry& world, Position p, Velocity v) {
    const entt::entity e = world.create();
    world.emplace<Position>(e, p);
    world.emplace<Velocity>(e, v);
    return e;
}

double checksum(entt::registry& world) {
    double sum = 0;
    world.view<const Position>().each([&](const Position& p) { sum += sum_of(p); });
    return sum;
}

template <int... N> void add_tags(entt::registry& world, entt::entity e, int bits, std::integer_sequence<int, N...>) {
    ((bits >> N & 1 ? world.emplace<Tag<N>>(e) : void()), ...);
}

template <int N> void move_some(entt::registry& world) { move<Tag<N>>(world); }

template <int... N> double time_systems(const Job& job, entt::registry& world, std::integer_sequence<int, N...>) {
    for (int i = 0; i < 10; ++i) (world.emplace<Tag<N>>(spawn(world, {}, velocity_of(i))), ...);
    const std::vector<void (*)(entt::registry&)> systems{move_some<N>...};
    return job.median(system_count, [&] {
        for (const auto system : systems) system(world);
    });
}

double time_spawns(const Job& job, entt::registry& world) {
    std::vector<entt::entity> made(batch);
    const auto one_by_one = [&] {
        for (entt::entity& e : made) e = spawn(world, {1, 2, 3}, {1, 2, 3});
    };
    const auto at_once = [&] {
        world.create(made.begin(), made.end());
        world.insert<Position>(made.begin(), made.end(), {1, 2, 3});
        world.insert<Velocity>(made.begin(), made.end(), {1, 2, 3});
    };
    const auto despawn = [&] { world.destroy(made.begin(), made.end()); };
    return job.row == "spawn" ? job.median(batch, one_by_one, despawn) : job.median(batch, at_once, despawn);
}

int run(const Job& job) {
    const double before = resident_bytes();
    entt::registry world;
    std::vector<entt::entity> targets;
    for (int i = 0; i < job.entities; ++i) {
        const entt::entity e = spawn(world, {job.row == "lookup" ? velocity_of(i).x : 0, 0, 0}, velocity_of(i));
        if (job.row == "fragmented") add_tags(world, e, i % 1024, std::make_integer_sequence<int, 10>{});
        if (job.row == "lookup") targets.push_back(e);
    }
    double figure = 0;
    if (job.row == "memory") figure = (resident_bytes() - before) / job.entities;
    if (job.row == "move" || job.row == "fragmented") figure = job.median(job.entities, [&] { move<>(world); });
    if (job.row == "systems") figure = time_systems(job, world, std::make_integer_sequence<int, system_count>{});
    if (job.row == "spawn" || job.row == "spawn_many") figure = time_spawns(job, world);
    if (job.row == "add_remove")
        figure = job.median(job.entities, [&] {
            for (const entt::entity e : world.view<Position>()) world.emplace<Health>(e);
            for (const entt::entity e : world.view<Health>()) world.remove<Health>(e);
        });
    if (job.row != "lookup") return report(figure, checksum(world));

    shuffle(targets.data(), job.entities);
    float total = 0;
    figure = job.median(job.entities, [&] {
        const auto positions = world.view<const Position>();
        float sum = 0;
        for (const entt::entity e : targets)
            if (positions.contains(e)) sum += positions.get<const Position>(e).x;
        total = sum;
    });
    return report(figure, static_cast<double>(total));
}

} // namespace

int main(int count, char** arguments) { return run(Job(count, arguments)); }
#endif
