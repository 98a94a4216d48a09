#pragma once

#include <array>

#include "math.hpp"

namespace molt {

// Generated from internal/registry/builtin, but for member functions.
// clang-format off

// Key is a key, by its place on a US keyboard, or a mouse button.
enum class Key : uint8_t {
    none, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, num0, num1, num2, num3,
    num4, num5, num6, num7, num8, num9, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, left, right, up, down,
    space, enter, escape, tab, backspace, insert, del, home, end, page_up, page_down, left_shift, right_shift,
    left_control, right_control, left_alt, right_alt, minus, equal, comma, period, slash, backslash, semicolon,
    apostrophe, grave, left_bracket, right_bracket, mouse_left, mouse_right, mouse_middle,
};

// Input is the resource that holds the keys and the mouse. A window or a recording fills it.
struct Input {
    std::array<uint64_t, 2> keys_down{}, keys_pressed{}, keys_released{}; // a bit for each key
    Vec2 mouse{}; // in window pixels from the top left
    Vec2 mouse_world{}; // where the pointer meets the plane z = 0
    Vec2 window{}; // the size of the window in pixels
    float wheel = 0; // notches turned since the last tick

    constexpr bool down(Key key) const noexcept { return has(keys_down, key); }
    // Each of these is true for exactly one tick.
    constexpr bool pressed(Key key) const noexcept { return has(keys_pressed, key); }
    constexpr bool released(Key key) const noexcept { return has(keys_released, key); }

private:
    static constexpr bool has(const std::array<uint64_t, 2>& keys, Key key) noexcept {
        const auto bit = static_cast<unsigned>(key);
        return (keys[bit / 64 % 2] >> bit % 64 & 1) != 0;
    }
};

// clang-format on
// End of the generated part.

// Evaluated here, Input's use of std::array is instantiated once, in the precompiled header.
static_assert(!Input{}.down(Key::none));

} // namespace molt
