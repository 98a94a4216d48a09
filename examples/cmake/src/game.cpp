// A module is the same C++ whoever builds it.
#include <molt/molt.hpp>

#ifndef BUILT_BY
#define BUILT_BY "something other than CMake"
#endif

struct Spin {
    float speed = 1;
};

void announce() { molt::log("This library was built by %s", BUILT_BY); }

void start(molt::Commands cmd) {
    cmd.spawn(molt::Transform{}, molt::Shape{molt::ShapeKind::cube, {0.3F, 0.7F, 1}}, Spin{});
}

void spin(molt::Transform& at, const Spin& spin, molt::Time time) {
    at.rotation = molt::normalize(at.rotation * molt::Quat::axis_angle({0, 1, 0}, spin.speed * time.dt));
}

MOLT_MODULE(m) {
    m.on_load<announce>();
    m.startup<start>();
    m.update<spin>();
}
