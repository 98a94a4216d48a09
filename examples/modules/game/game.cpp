#include "../shared/balloon.hpp"

void start(molt::Commands cmd, molt::Random random) {
    cmd.spawn(molt::Transform{{0, 0, 12}, {}}, molt::Camera{});
    for (int i = 0; i < 12; i++) {
        // C++ leaves the order of a call's arguments open, so each number is drawn in a statement of its own.
        const float green = random.range(0.2F, 0.8F);
        const float height = random.range(-6.0F, 6.0F);
        const float lift = random.range(0.5F, 1.5F);
        cmd.spawn(Balloon{{}, lift}, molt::Transform{{i - 5.5F, height, 0}, {}},
                  molt::Shape{molt::ShapeKind::sphere, {1, green, 0.35F}});
    }
}

void drift(molt::Transform& at, Balloon& balloon, molt::Time time) {
    balloon.velocity.y = balloon.lift;
    at.position += balloon.velocity * time.dt;
    if (at.position.y > 8) at.position.y = -8;
}

MOLT_MODULE(m) {
    m.startup<start>();
    m.update<drift>();
}
