// The components that every world has.
#pragma once

#include "entity.hpp"
#include "math.hpp"
#include "string.hpp"

namespace molt {

// Generated from internal/registry/builtin, but for member functions.
// clang-format off

// Name labels an entity for people.
struct Name {
    String value{};
};

// Parent makes an entity the child of another: it is placed within it, and despawned with it.
struct Parent {
    Entity entity{};
};

// Transform places an entity within its parent. One of all zeros has no size: start from the default.
struct Transform {
    Vec3 position{};
    Quat rotation{};
    Vec3 scale{1, 1, 1};
};

// WorldTransform is a Transform in world space. The engine computes it at the end of each tick.
struct WorldTransform {
    Vec3 position{};
    Quat rotation{};
    Vec3 scale{1, 1, 1};
};

// ShapeKind is a solid that fills a unit cube about the origin.
enum class ShapeKind : int32_t {
    cube,
    sphere,
    plane, // faces +Y
    cylinder,
};

// Shape is a lit solid.
struct Shape {
    ShapeKind kind = ShapeKind::cube;
    Color color{};
};

// Sprite is an unlit rectangle in its entity's XY plane.
struct Sprite {
    String texture{}; // a PNG or JPEG file, relative to the project; empty for a plain colour
    Color color{};
    Vec2 size{1, 1}; // in world units
    Vec4 region{}; // x, y, width and height in pixels from the texture's top left; all zeros for the whole
    int32_t layer = 0; // higher is drawn on top
};

// Projection is how a Camera flattens the world.
enum class Projection : int32_t {
    perspective,
    orthographic,
};

// Camera looks along its entity's -Z.
struct Camera {
    Projection projection = Projection::perspective;
    float fov = 60; // vertical, in degrees
    float height = 10; // of an orthographic view, in world units
    float near_plane = 0.1F;
    float far_plane = 1000;
    Color background{0.08F, 0.09F, 0.11F, 1};
};

// Light is a directional light.
struct Light {
    Vec3 direction{-0.4F, -1, -0.6F}; // in which the light travels, in world space
    Color color{};
    float intensity = 1;
    float ambient = 0.25F;
};

// clang-format on
// End of the generated part.

} // namespace molt
