// C++ moves the balls and reports each bounce. What a bounce means is up to rules.lua.
#include <molt/molt.hpp>

struct Velocity {
    float x = 0, y = 0;
};
struct Arena {
    float half_width = 7, half_height = 4;
};
struct Bounce {
    molt::Entity ball;
};

// Turns a ball back if it is leaving, and reports whether it was.
bool reflect(float position, float& speed, float limit) {
    const bool leaving = (position > limit && speed > 0) || (position < -limit && speed < 0);
    if (leaving) speed = -speed;
    return leaving;
}

void move(molt::Transform& t, const Velocity& v, molt::Time time) {
    t.position.x += v.x * time.dt;
    t.position.y += v.y * time.dt;
}

void bounce(molt::Entity ball, const molt::Transform& t, Velocity& v, molt::Res<const Arena> arena,
            molt::Emit<Bounce> emit) {
    if (reflect(t.position.x, v.x, arena->half_width)) emit(Bounce{ball});
    if (reflect(t.position.y, v.y, arena->half_height)) emit(Bounce{ball});
}

MOLT_MODULE(m) { m.update<move, bounce>(); }
