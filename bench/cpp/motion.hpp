// What every contestant works on. The values are exact in binary, so checksums agree with or without fused arithmetic.
#pragma once

struct Position { float x = 0, y = 0, z = 0; };
struct Velocity { float x = 0, y = 0, z = 0; };
struct Health { float value = 100; };
template <int N> struct Tag {};

constexpr int batch = 100'000, system_count = 200;

inline Velocity velocity_of(int i) { return {static_cast<float>(i % 7), 1, -2}; }

inline void advance(Position& p, const Velocity& v, float dt) {
    p.x += v.x * dt;
    p.y += v.y * dt;
    p.z += v.z * dt;
}

// Shuffles with a fixed seed.
template <class T> void shuffle(T* items, int count) {
    unsigned long long state = 1;
    for (int i = count - 1; i > 0; --i) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        T& other = items[(state >> 33) % static_cast<unsigned>(i + 1)];
        const T kept = items[i];
        items[i] = other;
        other = kept;
    }
}
