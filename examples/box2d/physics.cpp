// A library with a world of its own. The components are the truth, and Box2D's world is a cache of them in a Scratch,
// which the engine makes afresh after a reload, a fault or a rewind.
//
// Box2D's contacts are not in the components, so a run with a reload comes out close to one without, but not the same.
#include <molt/molt.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <box2d/box2d.h>

using namespace molt;

// A sphere collides as a circle, and any other shape as a box.
struct Body {
    bool fixed = false;
    float density = 1, friction = 0.5F, bounce = 0.1F;
    Vec2 velocity;
    float spin = 0;

    bool operator==(const Body&) const = default;
};

struct Gravity {
    Vec2 pull{0, -10};
};

// A body, and the components as they were when it last agreed with them.
struct Link {
    b2Body* body = nullptr;
    Transform at;
    Body state;
};

struct Physics {
    b2World world{b2Vec2_zero};
    std::unordered_map<Entity, Link> links;
};

b2Body* make_body(b2World& world, const Transform& at, const Body& state, ShapeKind kind) {
    b2BodyDef definition;
    definition.type = state.fixed ? b2_staticBody : b2_dynamicBody;
    definition.position = {at.position.x, at.position.y};
    definition.angle = 2 * std::atan2(at.rotation.z, at.rotation.w);
    definition.linearVelocity = {state.velocity.x, state.velocity.y};
    definition.angularVelocity = state.spin;
    definition.allowSleep = false; // so that a change of gravity reaches it
    b2Body* body = world.CreateBody(&definition);

    const auto half = [](float size) { return std::max(std::abs(size) / 2, 0.01F); };
    b2PolygonShape box;
    box.SetAsBox(half(at.scale.x), half(at.scale.y));
    b2CircleShape circle;
    circle.m_radius = half(at.scale.x);
    const b2Shape* outline = &box;
    if (kind == ShapeKind::sphere) outline = &circle;
    b2Fixture* fixture = body->CreateFixture(outline, state.density);
    fixture->SetFriction(state.friction);
    fixture->SetRestitution(state.bounce);
    return body;
}

// Makes the body of an entity that has none, or that the editor or another system has changed.
void to_box2d(Entity self, const Transform& at, const Body& state, const Shape& shape, Scratch<Physics> physics) {
    Link& link = physics->links[self];
    const bool same = at.position == link.at.position && at.rotation == link.at.rotation && at.scale == link.at.scale;
    if (link.body && same && state == link.state) return;
    if (link.body) physics->world.DestroyBody(link.body);
    link = {make_body(physics->world, at, state, shape.kind), at, state};
}

void step(Scratch<Physics> physics, Query<const Body, With<Transform>, With<Shape>> bodies, Res<const Gravity> gravity,
          Time time) {
    std::erase_if(physics->links, [&](const auto& entry) {
        if (bodies.contains(entry.first)) return false;
        physics->world.DestroyBody(entry.second.body);
        return true;
    });
    physics->world.SetGravity({gravity->pull.x, gravity->pull.y});
    physics->world.Step(time.dt, 8, 3);
}

void from_box2d(Entity self, Transform& at, Body& state, With<Shape>, Scratch<Physics> physics) {
    if (state.fixed) return;
    Link& link = physics->links.at(self);
    const b2Body& body = *link.body;
    at.position = {body.GetPosition().x, body.GetPosition().y, at.position.z};
    at.rotation = Quat::axis_angle({0, 0, 1}, body.GetAngle());
    state.velocity = {body.GetLinearVelocity().x, body.GetLinearVelocity().y};
    state.spin = body.GetAngularVelocity();
    link.at = at;
    link.state = state;
}

void report(Scratch<const Physics> physics) { molt::log("Box2D has %d bodies", physics->world.GetBodyCount()); }

void drop(Commands cmd, const Input& input, Draw draw) {
    draw.text({16, 16}, "Click to drop a ball", {0.7F, 0.75F, 0.85F});
    if (!input.pressed(Key::mouse_left)) return;
    cmd.spawn(Transform{{input.mouse_world.x, input.mouse_world.y, 0}, {}}, Shape{ShapeKind::sphere, {1, 0.8F, 0.3F}},
              Body{.bounce = 0.5F, .velocity = {}});
}

void clear_fallen(Entity self, const Transform& at, With<Body>, Commands cmd) {
    if (at.position.y < -50) cmd.despawn(self);
}

MOLT_MODULE(m) {
    m.on_load<to_box2d>().named("rebuild");
    m.on_load<report>();
    m.update<to_box2d, step, from_box2d, drop, clear_fallen>();
    m.type<Body>().range("density", 0.1, 20).range("friction", 0, 1).range("bounce", 0, 1);
    m.type<Gravity>().reset_on_reload();
}
