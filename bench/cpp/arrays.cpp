// Plain arrays: the floor for every row that they can do.
#include <numeric>

#include "peer.hpp"

namespace {

struct Arrays {
    std::vector<Position> positions;
    std::vector<Velocity> velocities;

    explicit Arrays(int count) : positions(static_cast<std::size_t>(count)) {
        velocities.reserve(positions.size());
        for (int i = 0; i < count; ++i) velocities.push_back(velocity_of(i));
    }

    [[gnu::noinline]] void move() {
        Position* __restrict p = positions.data();
        const Velocity* __restrict v = velocities.data();
        for (std::size_t i = 0, n = positions.size(); i < n; ++i) advance(p[i], v[i], dt);
    }

    [[nodiscard]] double checksum() const {
        double sum = 0;
        for (const Position& p : positions) sum += sum_of(p);
        return sum;
    }
};

int run(const Job& job) {
    const double before = resident_bytes();
    Arrays all(job.entities);
    if (job.row == "memory") return report((resident_bytes() - before) / job.entities, all.checksum());
    if (job.row == "move" || job.row == "fragmented") {
        const double time = job.median(job.entities, [&] { all.move(); });
        return report(time, all.checksum());
    }
    if (job.row == "systems") {
        std::vector<Arrays> groups(system_count, Arrays(10));
        const double time = job.median(system_count, [&] {
            for (Arrays& group : groups) group.move();
        });
        return report(time, system_count * groups.back().checksum());
    }
    if (job.row == "spawn_many") {
        const double time = job.median(batch, [&] {
            all.positions.assign(batch, {1, 2, 3});
            all.velocities.assign(batch, {1, 2, 3});
        });
        return report(time, all.checksum());
    }
    if (job.row == "lookup") {
        std::vector<unsigned> targets(all.positions.size());
        std::iota(targets.begin(), targets.end(), 0U);
        for (const unsigned i : targets) all.positions[i].x = all.velocities[i].x;
        shuffle(targets.data(), job.entities);
        float total = 0;
        const double time = job.median(job.entities, [&] {
            float sum = 0;
            for (const unsigned i : targets) sum += all.positions[i].x;
            total = sum;
        });
        return report(time, static_cast<double>(total));
    }
    return 0;
}

} // namespace

int main(int count, char** arguments) { return run(Job(count, arguments)); }
