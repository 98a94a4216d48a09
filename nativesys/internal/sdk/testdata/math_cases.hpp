// Vectors, rotations, random numbers and entity ids.
#pragma once

#include <unordered_set>

#include "fake_world.hpp"

using molt::pi;
using molt::Quat;
using molt::Vec2;
using molt::Vec3;
using molt::Vec4;

static bool near(Vec3 a, Vec3 b) { return molt::distance(a, b) < 1e-5F; }

CASE(VectorsWorkPartByPart) {
    static_assert(Vec2{1, 2} + Vec2{3, 4} == Vec2{4, 6} && Vec2{1, 2} != Vec2{1, 3});
    static_assert(2 * Vec3{1, 2, 3} - Vec3{1, 1, 1} == Vec3{1, 3, 5} && -Vec3{1, 2, 3} / 2 == Vec3{-0.5F, -1, -1.5F});
    static_assert(Vec4{1, 2, 3, 4} * Vec4{2, 2, 3, 3} / Vec4{1, 2, 3, 4} == Vec4{2, 2, 3, 3});
    static_assert(dot(Vec4{1, 2, 3, 4}, {1, 1, 1, 2}) == 14 && cross(Vec3{1, 0, 0}, {0, 1, 0}) == Vec3{0, 0, 1});
    static_assert(lerp(Vec2{0, 4}, {4, 0}, 0.25F) == Vec2{1, 3} && length_squared(Vec3{1, 2, 2}) == 9);
    static_assert(lerp(molt::Color{}, {0, 0, 0, 1}, 0.5F) == molt::Color{0.5F, 0.5F, 0.5F, 1});
    Vec4 v{1, 2, 3, 4};
    v += {1, 1, 1, 1}, v *= 4, v -= Vec4{0, 2, 4, 6}, v /= 2;
    CHECK(v == Vec4{4, 5, 6, 7});
    CHECK(length(Vec2{3, 4}) == 5 && near(normalize(Vec3{0, 3, 4}), {0, 0.6F, 0.8F}) && normalize(Vec3{}) == Vec3{});
}

static float distance(const Vec2&, const Vec2&) { return -1; }

CASE(AGamesOwnFunctionWins) { CHECK(distance(Vec2{}, Vec2{3, 4}) == -1 && molt::distance(Vec2{}, Vec2{3, 4}) == 5); }

CASE(RotationsTurnAnticlockwise) {
    const Quat yaw = Quat::axis_angle({0, 2, 0}, pi / 2), pitch = Quat::axis_angle({1, 0, 0}, pi / 2);
    const Vec3 forward{0, 0, -1}, up{0, 1, 0};
    CHECK(near(yaw * forward, {-1, 0, 0}) && near(pitch * forward, up) && near(inverse(yaw) * forward, {1, 0, 0}));
    CHECK(near(yaw * pitch * up, {1, 0, 0}) && near(Quat::euler(pi / 2, pi / 2, 0) * up, {1, 0, 0}));
    CHECK(near(Quat::euler(0, 0, pi / 2) * up, {-1, 0, 0}) && Quat::axis_angle({}, 1) == Quat{});
    CHECK(normalize(Quat{0, 0, 2, 0}) == Quat{0, 0, 1, 0} && normalize(Quat{0, 0, 0, 0}) == Quat{});

    const Quat long_way = Quat::axis_angle(up, 3 * pi / 2);
    CHECK(near(slerp(Quat{}, long_way, 0.5F) * forward, normalize(Vec3{1, 0, -1})));
    CHECK(near(slerp(pitch, yaw, 1) * up, up) && near(slerp(yaw, yaw, 0.3F) * forward, {-1, 0, 0}));

    for (const Vec3 aim : {Vec3{1, 2, 3}, Vec3{0, 0, 1}, up, -up})
        CHECK(near(Quat::look(aim) * forward, normalize(aim)));
    CHECK(near(Quat::look({1, 0, 0}, {0, 0, 5}) * up, {0, 0, 1}) && near(Quat::look(-up, {1, 0, 0}) * up, {1, 0, 0}));
}

CASE(RandomRangesLeaveOutTheirEnd) {
    CHECK(molt::Random(0).next() == 0xe220a8397b1dcdaf); // SplitMix64's first output from 0
    molt::Random random(5);
    int counts[3] = {};
    double sum = 0;
    for (int i = 0; i < 30000; i++) {
        const int whole = random.range(-1, 2);
        const float part = random.range(2, 4.0F);
        CHECK(whole >= -1 && whole < 2 && part >= 2 && part < 4);
        CHECK(random.range(16777216.0F, 16777218.0F) == 16777216.0F && random.range(INT64_MIN, INT64_MAX) != INT64_MAX);
        counts[whole + 1]++, sum += part;
    }
    for (const int count : counts) CHECK(count > 9600 && count < 10400);
    CHECK(sum / 30000 > 2.98 && sum / 30000 < 3.02 && random.range(3, 3) == 3 && random.range(3.0, 1.0) == 3.0);
}

CASE(RandomRangesMixSignedAndUnsignedEnds) {
    molt::Random random(5);
    int counts[3] = {};
    for (int i = 0; i < 3000; i++) {
        const auto narrow = random.range(-1, 2U), wide = random.range(-1, std::size_t{2});
        CHECK(narrow >= -1 && narrow < 2 && wide >= -1 && wide < 2);
        counts[narrow + 1]++, counts[wide + 1]++;
    }
    for (const int count : counts) CHECK(count > 1800 && count < 2200);
    CHECK(random.range(3U, -1) == 3U);
}

CASE(EntitiesCompareAndHash) {
    const molt::Entity a = fake::entity(1), b = fake::entity(2);
    CHECK(!molt::Entity{} && a && a < b && a != b && molt::Entity::from_bits(a.bits()) == a);
    CHECK(std::unordered_set<molt::Entity>{a, b, a}.size() == 2);
}
