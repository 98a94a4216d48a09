// The components that every world has. Package builtin holds the engine's side of these layouts.
#pragma once

#include "entity.hpp"
#include "math.hpp"
#include "string.hpp"

namespace molt {

struct Name {
    String value{};
};

// Despawning a parent despawns its descendants.
struct Parent {
    Entity entity{};
};

// Relative to the parent.
struct Transform {
    Vec3 position{};
    Quat rotation{};
    Vec3 scale{1, 1, 1};
};

// Computed by the engine after post_update.
struct WorldTransform {
    Vec3 position{};
    Quat rotation{};
    Vec3 scale{1, 1, 1};
};

// Each fills a unit cube about the origin. A plane faces +Y.
enum class ShapeKind : int32_t { cube, sphere, plane, cylinder };

// A lit solid.
struct Shape {
    ShapeKind kind = ShapeKind::cube;
    Color color{};
};

// An unlit rectangle in its entity's XY plane.
struct Sprite {
    String texture{}; // a PNG or JPEG file, relative to the project; empty for a plain colour
    Color color{};
    Vec2 size{1, 1};   // in world units
    Vec4 region{};     // x, y, width and height in pixels from the texture's top left; all zeros for the whole
    int32_t layer = 0; // higher is drawn on top
};

enum class Projection : int32_t { perspective, orthographic };

// Looks along its entity's -Z.
struct Camera {
    Projection projection = Projection::perspective;
    float fov = 60;    // vertical, in degrees
    float height = 10; // of an orthographic view, in world units
    float near_plane = 0.1F, far_plane = 1000;
    Color background{0.08F, 0.09F, 0.11F, 1};
};

// A directional light.
struct Light {
    Vec3 direction{-0.4F, -1, -0.6F}; // in which the light travels, in world space
    Color color{};
    float intensity = 1, ambient = 0.25F;
};

} // namespace molt
