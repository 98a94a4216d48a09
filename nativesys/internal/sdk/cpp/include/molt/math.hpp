// Vectors, rotations and colours. Y is up, forward is -Z, and angles are in radians.
//
// The free functions are templates so that a game's own `dot` or `distance` wins over them rather than clash.
#pragma once

#include "detail/base.hpp"

namespace molt {

inline constexpr float pi = 3.14159265358979323846F;

// Generated from internal/registry/builtin, but for member functions.
// clang-format off

// Vec2 is a point or a direction in a plane.
struct Vec2 {
    float x = 0, y = 0;
};

// Vec3 is a point or a direction in space. Y is up, and forward is -Z.
struct Vec3 {
    float x = 0, y = 0, z = 0;
};

// Vec4 is four numbers.
struct Vec4 {
    float x = 0, y = 0, z = 0, w = 0;
};

// Quat is a rotation, of unit length. With only a w of 1, it is none.
struct Quat {
    float x = 0, y = 0, z = 0;
    float w = 1;

    // Anticlockwise, seen from the tip of the axis, which may be of any length.
    MOLT_HIDDEN static Quat axis_angle(Vec3 axis, float angle) noexcept;
    // Rolls about Z, then pitches about X, then yaws about Y.
    MOLT_HIDDEN static Quat euler(float pitch, float yaw, float roll) noexcept;
    // Turns -Z to `forward`, keeping +Y as near to `up` as it can.
    MOLT_HIDDEN static Quat look(Vec3 forward, Vec3 up = {0, 1, 0}) noexcept;
};

// Color is sRGB and opacity, each from 0 to 1.
struct Color {
    float r = 1, g = 1, b = 1, a = 1;
};

// clang-format on
// End of the generated part.

namespace detail {

template <class V>
concept Vector = __is_same(V, Vec2) || __is_same(V, Vec3) || __is_same(V, Vec4);

MOLT_HIDDEN Quat slerp(Quat from, Quat to, float t) noexcept;

} // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define MOLT_DETAIL_OPERATOR(op)                                                                   \
    template <detail::Vector V> constexpr V& operator op##=(V& a, const detail::Bare<V>& b) {      \
        a.x op## = b.x;                                                                            \
        a.y op## = b.y;                                                                            \
        if constexpr (sizeof(V) >= sizeof(Vec3)) a.z op## = b.z;                                   \
        if constexpr (sizeof(V) >= sizeof(Vec4)) a.w op## = b.w;                                   \
        return a;                                                                                  \
    }                                                                                              \
    template <detail::Vector V> constexpr V operator op(const V& a, const V& b) {                  \
        if constexpr (__is_same(V, Vec2)) return {a.x op b.x, a.y op b.y};                         \
        if constexpr (__is_same(V, Vec3)) return {a.x op b.x, a.y op b.y, a.z op b.z};             \
        if constexpr (__is_same(V, Vec4)) return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w}; \
    }
#define MOLT_DETAIL_SCALAR_OPERATOR(op)                                                    \
    template <detail::Vector V> constexpr V operator op(const V& a, float s) {             \
        if constexpr (__is_same(V, Vec2)) return {a.x op s, a.y op s};                     \
        if constexpr (__is_same(V, Vec3)) return {a.x op s, a.y op s, a.z op s};           \
        if constexpr (__is_same(V, Vec4)) return {a.x op s, a.y op s, a.z op s, a.w op s}; \
    }                                                                                      \
    template <detail::Vector V> constexpr V& operator op##=(V& a, float s) { return a = a op s; }
// NOLINTEND(bugprone-macro-parentheses)

MOLT_DETAIL_OPERATOR(+)
MOLT_DETAIL_OPERATOR(-)
MOLT_DETAIL_OPERATOR(*)
MOLT_DETAIL_OPERATOR(/)
MOLT_DETAIL_SCALAR_OPERATOR(*)
MOLT_DETAIL_SCALAR_OPERATOR(/)
#undef MOLT_DETAIL_OPERATOR
#undef MOLT_DETAIL_SCALAR_OPERATOR

template <detail::Vector V> constexpr V operator*(float s, const V& a) { return a * s; }
template <detail::Vector V> constexpr V operator-(const V& a) { return a * -1.0F; }

template <detail::Vector V> constexpr bool operator==(const V& a, const V& b) {
    if constexpr (__is_same(V, Vec2)) return a.x == b.x && a.y == b.y;
    if constexpr (__is_same(V, Vec3)) return a.x == b.x && a.y == b.y && a.z == b.z;
    if constexpr (__is_same(V, Vec4)) return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

template <detail::Vector V> constexpr float dot(const V& a, const detail::Bare<V>& b) {
    if constexpr (__is_same(V, Vec2)) return a.x * b.x + a.y * b.y;
    if constexpr (__is_same(V, Vec3)) return a.x * b.x + a.y * b.y + a.z * b.z;
    if constexpr (__is_same(V, Vec4)) return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

template <class = void> constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <detail::Vector V> constexpr float length_squared(const V& a) { return molt::dot(a, a); }
template <detail::Vector V> float length(const V& a) { return __builtin_sqrtf(molt::dot(a, a)); }
template <detail::Vector V> float distance(const V& a, const detail::Bare<V>& b) { return molt::length(a - b); }

// A zero vector stays zero.
template <detail::Vector V> V normalize(const V& a) {
    const float size = molt::length(a);
    return size > 0 ? a / size : V{};
}

template <detail::Vector V> constexpr V lerp(const V& from, const detail::Bare<V>& to, float t) {
    return from * (1 - t) + to * t;
}

// The rotation b, and then a.
template <class = void> constexpr Quat operator*(const Quat& a, const Quat& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
template <class = void> constexpr Quat& operator*=(Quat& a, const Quat& b) { return a = a * b; }

template <class V = Vec3> constexpr Vec3 operator*(const Quat& q, const Vec3& v) {
    const V axis{q.x, q.y, q.z}, twice = molt::cross(axis, v) * 2;
    return v + twice * q.w + molt::cross(axis, twice);
}

template <class = void> constexpr bool operator==(const Quat& a, const Quat& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

template <class = void> constexpr Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }

// Removes the drift that many products leave. All zeros becomes no rotation.
template <class = void> Quat normalize(const Quat& q) {
    const float size = __builtin_sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return size > 0 ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

// Turns at a steady rate, the short way round.
template <class = void> Quat slerp(const Quat& from, const Quat& to, float t) { return detail::slerp(from, to, t); }

template <class = void> constexpr bool operator==(const Color& a, const Color& b) {
    return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

template <class = void> constexpr Color lerp(const Color& from, const Color& to, float t) {
    const float s = 1 - t;
    return {from.r * s + to.r * t, from.g * s + to.g * t, from.b * s + to.b * t, from.a * s + to.a * t};
}

} // namespace molt
