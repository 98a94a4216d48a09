// The rotations that need trigonometry.
#include <molt/math.hpp>

namespace molt {

Quat Quat::axis_angle(Vec3 axis, float angle) noexcept {
    if (axis == Vec3{}) return {};
    const Vec3 part = normalize(axis) * __builtin_sinf(angle / 2);
    return {part.x, part.y, part.z, __builtin_cosf(angle / 2)};
}

Quat Quat::euler(float pitch, float yaw, float roll) noexcept {
    return axis_angle({0, 1, 0}, yaw) * axis_angle({1, 0, 0}, pitch) * axis_angle({0, 0, 1}, roll);
}

Quat Quat::look(Vec3 forward, Vec3 up) noexcept {
    // Aim with +Y up, and then roll about the line of sight to bring +Y round to `up`.
    const float level = length(Vec2{forward.x, forward.z});
    const float yaw = level > 0 ? __builtin_atan2f(-forward.x, -forward.z) : 0;
    const Quat aim = euler(__builtin_atan2f(forward.y, level), yaw, 0);
    const Vec3 seen = inverse(aim) * normalize(up);
    if (length(Vec2{seen.x, seen.y}) < 1e-5F) return aim;
    return aim * axis_angle({0, 0, 1}, __builtin_atan2f(-seen.x, seen.y));
}

Quat detail::slerp(Quat from, Quat to, float t) noexcept {
    const Quat turn = inverse(from) * to;
    const Vec3 axis = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -1.0F : 1.0F);
    return from * Quat::axis_angle(axis, 2 * t * __builtin_atan2f(length(axis), __builtin_fabsf(turn.w)));
}

} // namespace molt
