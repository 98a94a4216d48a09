#include "../shared/balloon.hpp"

void start(molt::Commands cmd, molt::Random random) {
    cmd.spawn(molt::Transform{{0, 0, 12}, {}}, molt::Camera{});
    for (int i = 0; i < 12; i++) {
        cmd.spawn(Balloon{{}, random.range(0.5F, 1.5F)}, molt::Transform{{i - 5.5F, random.range(-6.0F, 6.0F), 0}, {}},
                  molt::Shape{molt::ShapeKind::sphere, {1, random.range(0.2F, 0.8F), 0.35F}});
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
