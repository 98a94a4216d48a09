#include <map>
#include <string>

#include "world/meadow.h"

namespace colony::world {

namespace {

struct Spell {
    Sky next;
    float shortest, longest;
};

// What follows each sky, and for how long.
constexpr Spell kForecast[] = {
    {Sky::cloudy, 4.0f, 8.0f},
    {Sky::raining, 3.0f, 6.0f},
    {Sky::clear, 20.0f, 40.0f},
};

std::string announcementOf(Sky sky)
{
    const std::map<Sky, std::string> announcements{
        {Sky::clear, "The sun comes out"},
        {Sky::cloudy, "Clouds gather"},
        {Sky::raining, "Rain washes the trails away"},
    };
    return announcements.at(sky);
}

void changeWeather(molt::Res<Weather> weather, molt::Random random, molt::Time time)
{
    const float soaked = weather->sky == Sky::raining ? 1.0f : 0.0f;
    weather->wetness = geo::approach(weather->wetness, soaked, 0.4f * time.dt);

    weather->secondsLeft -= time.dt;
    if (weather->secondsLeft > 0.0f)
        return;
    const Spell& spell = kForecast[static_cast<int>(weather->sky)];
    weather->sky = spell.next;
    weather->secondsLeft = random.range(spell.shortest, spell.longest);
    molt::log("%s", announcementOf(weather->sky).c_str());
}

void shadeGround(molt::Camera& camera, molt::Res<const Weather> weather)
{
    const molt::Color dry{0.11f, 0.09f, 0.07f}, wet{0.05f, 0.07f, 0.10f};
    camera.background = molt::lerp(dry, wet, weather->wetness);
}

} // namespace

void registerWeather(molt::Module& module)
{
    module.pre_update<changeWeather>();
    module.post_update<shadeGround>();
}

} // namespace colony::world
