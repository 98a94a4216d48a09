// A Transform is relative to the entity's Parent. The engine works out each WorldTransform after post_update.
#include <molt/molt.hpp>

#include <cmath>

using namespace molt;

struct Joint {
    float swing = 0.5F; // radians each way
};

struct Tip {};

// An arm: each joint is the child of the one before, and has a bone as a child of its own.
void start(Commands cmd) {
    cmd.spawn(Transform{{0, 2.5F, 8}, {}}, Camera{});
    Entity joint = cmd.spawn(Name{"Shoulder"}, Transform{}, Joint{});
    for (int i = 0; i < 5; i++) {
        const Color color = lerp(Color{0.3F, 0.6F, 1}, Color{1, 0.5F, 0.4F}, i / 4.0F);
        cmd.spawn(Parent{joint}, Transform{{0, 0.5F, 0}, {}, {0.3F, 0.9F, 0.3F}}, Shape{ShapeKind::cylinder, color});
        joint = cmd.spawn(Parent{joint}, Transform{{0, 1, 0}, {}}, Joint{});
    }
    cmd.add(joint, Tip{});
}

void bend(Transform& at, const Joint& joint, Time time) {
    at.rotation = Quat::axis_angle({0, 0, 1}, joint.swing * std::sin(static_cast<float>(time.elapsed)));
}

// The tip's own position never changes. Its place in the world is as of the end of the last tick.
void mark(const WorldTransform& world, With<Tip>, Draw draw) { draw.sphere(world.position, 0.25F, {1, 0.85F, 0.3F}); }

// Type `do cut` in the console: despawning the shoulder takes all that hangs from it.
void cut(Entity self, With<Joint>, Without<Parent>, Commands cmd) { cmd.despawn(self); }

MOLT_MODULE(m) {
    m.startup<start>();
    m.update<bend, mark>();
    m.action<cut>();
}
