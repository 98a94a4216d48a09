// Lit shapes in a hierarchy. The scene turns a few pivots, and their children go round with them.
#include <molt/molt.hpp>

#include <cmath>

using namespace molt;

struct Spin {
    Vec3 axis{0, 1, 0};
    float degrees_a_second = 30;
};

struct Bob {
    float height = 0.2F;
    float seconds = 3;
    float phase = 0; // in turns
};

// Keeps an entity that has no parent facing another.
struct LookAt {
    Entity target;
};

void spin(Transform& at, const Spin& spin, Time time) {
    at.rotation = normalize(Quat::axis_angle(spin.axis, spin.degrees_a_second * pi / 180 * time.dt) * at.rotation);
}

// It moves by the wave's difference over the tick, so that the entity can be placed anywhere.
void bob(Transform& at, const Bob& bob, Time time) {
    const auto wave = [&](double t) { return bob.height * std::sin(2 * pi * (t / bob.seconds + bob.phase)); };
    if (bob.seconds > 0) at.position.y += static_cast<float>(wave(time.elapsed + time.dt) - wave(time.elapsed));
}

void orbit(Transform& at, With<Camera>, const Input& input, Time time) {
    const float turn = static_cast<float>(input.down(Key::right)) - static_cast<float>(input.down(Key::left));
    at.position = Quat::axis_angle({0, 1, 0}, turn * time.dt) * at.position * std::pow(0.9F, input.wheel);
}

void look(Transform& at, const LookAt& look, Query<const WorldTransform> others) {
    if (const auto* target = others.get<const WorldTransform>(look.target)) {
        at.rotation = Quat::look(target->position - at.position);
    }
}

void hint(Draw draw) { draw.text({16, 16}, "Left and right go round. The wheel zooms.", {0.7F, 0.75F, 0.85F}); }

MOLT_MODULE(m) {
    m.update<spin, bob, orbit, look, hint>();
    m.type<Spin>().range("degrees_a_second", -360, 360);
    m.type<Bob>().range("height", 0, 2).range("seconds", 0.2, 10).range("phase", 0, 1);
}
