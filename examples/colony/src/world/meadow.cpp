#include "world/meadow.h"

#include <algorithm>
#include <vector>

#include <glm/glm.hpp>

#include <functional>
#include <numeric>

namespace colony::world {

namespace {

struct Clearing {
    geo::Point centre;
    float radius;
};

using Rocks = molt::Query<const Rock, const molt::Transform>;
using Nests = molt::Query<const Nest, const molt::Transform>;

std::vector<Clearing> clearingsAround(Rocks& rocks, Nests& nests)
{
    std::vector<Clearing> clearings;
    for (auto [rock, transform] : rocks)
        clearings.push_back({geo::flat(transform.position), rock.radius + 3.0f});
    for (auto [nest, transform] : nests)
        clearings.push_back({geo::flat(transform.position), nest.radius + 10.0f});
    return clearings;
}

bool isFree(const std::vector<Clearing>& clearings, geo::Point where)
{
    return std::none_of(clearings.begin(), clearings.end(), [where](const Clearing& clearing) {
        return glm::distance(where, clearing.centre) < clearing.radius;
    });
}

} // namespace

// Tries one place a tick, until the meadow has its bushes.
void sowBushes(molt::Query<const Bush> bushes, Rocks rocks, Nests nests, molt::Res<const Settings> settings,
               molt::Commands commands, molt::Random random)
{
    if (static_cast<int>(bushes.size()) >= settings->bushes)
        return;
    const geo::Point where = geo::randomPoint(random, geo::halfMeadow(5.0f));
    if (!isFree(clearingsAround(rocks, nests), where))
        return;

    Bush bush;
    bush.berries *= random.range(0.6f, 1.6f);
    commands.spawn(bush, molt::Transform{.position = geo::raised(where)});
}

void ripenBushes(molt::Entity self, Bush& bush, molt::Res<const Weather> weather, molt::Commands commands,
                 molt::Time time)
{
    if (bush.berries < 1.0f) {
        commands.despawn(self);
        return;
    }
    const float growth = bush.ripening * glm::mix(1.0f, 6.0f, weather->wetness);
    bush.berries = std::min(bush.berries + growth * time.dt, 400.0f);
}

void countBerries(molt::Query<const Bush> bushes)
{
    std::vector<float> crops;
    for (auto [bush] : bushes)
        crops.push_back(bush.berries);
    std::sort(crops.begin(), crops.end(), std::greater<>());
    const float total = std::accumulate(crops.begin(), crops.end(), 0.0f);
    molt::log("%zu bushes bear %.0f berries, the best %.0f", crops.size(), total, crops.empty() ? 0.0f : crops[0]);
}

void registerMeadow(molt::Module& module)
{
    module.update<sowBushes, ripenBushes>();
    module.action<countBerries>();
}

} // namespace colony::world
