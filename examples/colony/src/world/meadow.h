#ifndef COLONY_WORLD_MEADOW_H
#define COLONY_WORLD_MEADOW_H

#include <cstdint>

#include "core/geometry.h"

namespace colony {

struct Nest {
    Tribe tribe = Tribe::red;
    float radius = 2.5f;
    float granary = 20.0f;
    float gathered = 0.0f;
    int population = 0;
    int losses = 0;
};

struct Bush {
    float berries = 150.0f;
    float ripening = 1.5f; // berries a second

    float radius() const { return 0.8f + std::sqrt(berries) * 0.12f; }
};

struct Rock {
    float radius = 2.0f;
};

enum class Sky : std::uint8_t { clear, cloudy, raining };

struct Weather {
    Sky sky = Sky::clear;
    float secondsLeft = 20.0f;
    float wetness = 0.0f;
};

// An event: an ant has brought food home.
struct Delivery {
    molt::Entity nest;
    float amount = 0.0f;
};

namespace world {
void registerMeadow(molt::Module& module);
void registerWeather(molt::Module& module);
} // namespace world

} // namespace colony

#endif
