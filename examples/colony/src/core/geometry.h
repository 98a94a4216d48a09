#ifndef COLONY_CORE_GEOMETRY_H
#define COLONY_CORE_GEOMETRY_H

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <limits>

#include "core/config.h"

// Nothing here calls sin or cos, whose last bit differs between C libraries.
namespace colony::geo {

using Point = glm::vec2;

inline Point flat(const molt::Vec3& v) { return {v.x, v.y}; }
inline Point flat(const molt::Vec2& v) { return {v.x, v.y}; }
inline molt::Vec2 stored(Point p) { return {p.x, p.y}; }
inline molt::Vec3 raised(Point p, float z = 0.0f) { return {p.x, p.y, z}; }

inline Point leftOf(Point direction)
{
    return {-direction.y, direction.x};
}

inline Point directionOf(Point v, Point fallback = {1.0f, 0.0f})
{
    const float length = glm::length(v);
    return length > std::numeric_limits<float>::epsilon() ? v / length : fallback;
}

// Turns left by the angle whose tangent is `amount`.
inline Point veer(Point direction, float amount)
{
    return directionOf(direction + leftOf(direction) * amount, direction);
}

inline bool within(Point a, Point b, float reach)
{
    const Point apart = a - b;
    return glm::dot(apart, apart) <= reach * reach;
}

inline Point halfMeadow(float margin = 0.0f)
{
    return {kMeadowWidth / 2 - margin, kMeadowHeight / 2 - margin};
}

inline Point randomPoint(molt::Random& random, Point extent)
{
    const float x = random.range(-extent.x, extent.x);
    const float y = random.range(-extent.y, extent.y);
    return {x, y};
}

inline Point randomDirection(molt::Random& random)
{
    return directionOf(randomPoint(random, {1.0f, 1.0f}));
}

template <typename T>
T approach(T value, T goal, T step)
{
    return value < goal ? std::min(value + step, goal) : std::max(value - step, goal);
}

} // namespace colony::geo

#endif
