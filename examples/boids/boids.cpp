// 100,000 birds that each follow their neighbours. A grid finds those without looking at the rest.
#include <molt/molt.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

using namespace molt;

constexpr int birds = 100'000;
constexpr int columns = 320, rows = 180;
constexpr float sight = 2; // also the side of a cell, so nine cells hold all that a bird sees
constexpr Vec2 sky{columns * sight, rows* sight};

struct Boid {
    Vec2 position, velocity;
};

struct Flocking {
    float separation = 26;
    float alignment = 9;
    float cohesion = 5;
    float speed = 18;
};

// Copies of the boids, sorted by cell. It is a Scratch, so it may hold any C++ type, and since each tick fills it from
// the world, a reload or a rewind loses nothing.
struct Grid {
    std::vector<int> start = std::vector<int>(columns * rows + 2); // cell c is from start[c] up to start[c + 1]
    std::vector<Boid> boids;
};

int column_of(Vec2 at) { return std::clamp(static_cast<int>(at.x / sight), 0, columns - 1); }
int row_of(Vec2 at) { return std::clamp(static_cast<int>(at.y / sight), 0, rows - 1); }
int cell_of(Vec2 at) { return row_of(at) * columns + column_of(at); }

void hatch(Commands cmd) {
    cmd.spawn_many(birds, Boid{}, Transform{{}, {}, {1.3F, 1, 0.5F}}, Shape{ShapeKind::plane, {}});
}

void scatter(Boid& boid, Random random) {
    boid.position = {random.range(0.0F, sky.x), random.range(0.0F, sky.y)};
    boid.velocity = {random.range(-1.0F, 1.0F), random.range(-1.0F, 1.0F)};
}

// A counting sort.
void fill_grid(Query<const Boid> all, Scratch<Grid> grid) {
    std::vector<int>& start = grid->start;
    std::fill(start.begin(), start.end(), 0);
    for (auto [boid] : all) start[cell_of(boid.position) + 2] += 1;
    for (std::size_t c = 1; c < start.size(); c++) start[c] += start[c - 1];
    grid->boids.resize(all.size());
    for (auto [boid] : all) grid->boids[start[cell_of(boid.position) + 1]++] = boid;
}

// This writes only its own boid and reads the others from the grid, so the engine splits it across threads, and the
// result is the same for any number of them.
void flock(Boid& boid, Scratch<const Grid> grid, Res<const Flocking> rules, Time time) {
    const int column = column_of(boid.position), row = row_of(boid.position);
    const int left = std::max(column - 1, 0), right = std::min(column + 1, columns - 1);
    Vec2 away, toward, heading;
    float seen = 0; // at least itself
    for (int r = std::max(row - 1, 0); r <= std::min(row + 1, rows - 1); r++) {
        for (int i = grid->start[r * columns + left]; i < grid->start[r * columns + right + 1]; i++) {
            const Boid& other = grid->boids[i];
            const Vec2 offset = other.position - boid.position;
            const float squared = length_squared(offset);
            const auto weight = static_cast<float>(squared < sight * sight); // cheaper than a branch
            away -= offset * (weight / (squared + 0.05F));
            toward += offset * weight;
            heading += other.velocity * weight;
            seen += weight;
        }
    }
    const Vec2 push = away * rules->separation + toward / seen * rules->cohesion +
                      (heading / seen - boid.velocity) * rules->alignment;
    boid.velocity = normalize(boid.velocity + push * time.dt) * rules->speed;
}

float wrap(float value, float size) { return value < 0 ? value + size : value >= size ? value - size : value; }

void fly(Boid& boid, Time time) {
    const Vec2 next = boid.position + boid.velocity * time.dt;
    boid.position = {wrap(next.x, sky.x), wrap(next.y, sky.y)};
}

void show(const Boid& boid, Transform& at, Shape& shape) {
    constexpr Quat face_camera{0.70710678F, 0, 0, 0.70710678F};
    const Vec2 way = normalize(boid.velocity);
    at.position = {boid.position.x - sky.x / 2, boid.position.y - sky.y / 2, 0};
    at.rotation = normalize(Quat{0, 0, way.y, 1 + way.x}) * face_camera; // turns +X to `way`, with no trigonometry
    shape.color = {0.6F + 0.4F * way.x, 0.62F + 0.3F * way.y, 0.8F - 0.2F * way.x - 0.2F * way.y};
}

MOLT_MODULE(m) {
    m.startup<hatch, flush, scatter>();
    m.update<fill_grid, flock, fly, show>();
    m.type<Flocking>()
        .range("separation", 0, 100)
        .range("alignment", 0, 30)
        .range("cohesion", 0, 100)
        .range("speed", 1, 60)
        .reset_on_reload();
}
