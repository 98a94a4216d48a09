#ifndef COLONY_CORE_CONFIG_H
#define COLONY_CORE_CONFIG_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <molt/molt.hpp>

namespace colony {

constexpr float kMeadowWidth = 128.0f;
constexpr float kMeadowHeight = 72.0f;

enum class Tribe : std::uint8_t { red, blue };
constexpr std::size_t kTribeCount = 2;

enum class Caste : std::uint8_t { worker, scout, soldier };

struct CasteInfo {
    std::string_view name;
    float speed;
    float restlessness; // how far it strays from a trail
    float capacity;
    float bite;
    float size;
    int share; // of a hundred eggs
};

constexpr std::array<CasteInfo, 3> kCastes{{
    {"workers", 6.0f, 0.22f, 1.0f, 0.5f, 0.28f, 75},
    {"scouts", 8.5f, 0.45f, 0.5f, 0.25f, 0.24f, 15},
    {"soldiers", 4.5f, 0.30f, 0.0f, 4.0f, 0.42f, 10},
}};

inline const CasteInfo& infoOf(Caste caste)
{
    return kCastes[static_cast<std::size_t>(caste)];
}

inline std::size_t indexOf(Tribe tribe)
{
    return static_cast<std::size_t>(tribe);
}

inline molt::Color colorOf(Tribe tribe, float alpha = 1.0f)
{
    if (tribe == Tribe::red)
        return {0.95f, 0.38f, 0.25f, alpha};
    return {0.35f, 0.62f, 1.0f, alpha};
}

// A resource: change it in the inspector while the colonies run.
struct Settings {
    int foundingAnts = 1500;
    int maxAntsPerNest = 2500;
    float eggCost = 2.0f;
    float evaporation = 0.12f;
    float diffusion = 0.35f;
    int bushes = 14;
    int beetles = 6;
    bool showTrails = true;
};

} // namespace colony

#endif
