// A prefab is a scene. Each `spawn_scene` adds a copy, whose references lead to the copy's own entities.
#include <molt/molt.hpp>

using namespace molt;

struct Windmill {
    Entity sails;
    float speed = 1;
};

// The prefab's root has this tag, so a system can find each new copy and finish it.
struct Unplaced {};

struct Farm {
    int windmills = 0;
};

void start(Commands cmd) {
    cmd.spawn(Transform{{0, 2, 10}, {}}, Camera{});
    for (int i = 0; i < 5; i++) cmd.spawn_scene("windmill.json");
}

void place(Entity self, Transform& at, Windmill& mill, With<Unplaced>, Res<Farm> farm, Commands cmd, Random random) {
    at.position.x = 3.5F * (farm->windmills++ - 2);
    mill.speed = random.range(0.5F, 3.0F);
    cmd.remove<Unplaced>(self);
}

void turn(const Windmill& mill, Query<Transform> parts, Time time) {
    if (Transform* sails = parts.get<Transform>(mill.sails)) {
        sails->rotation = normalize(sails->rotation * Quat::axis_angle({0, 0, 1}, mill.speed * time.dt));
    }
}

MOLT_MODULE(m) {
    m.startup<start>();
    m.update<place, turn>();
}
