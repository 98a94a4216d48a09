#include <algorithm>
#include <cstddef>

#include "creatures/creatures.h"
#include "world/scent.h"

namespace colony::world {

static float rainFactor(const Weather& weather)
{
    return 1.0f + 4.0f * weather.wetness;
}

void clearScent(molt::Res<ScentMap> scent)
{
    scent->reset();
}

void layTrails(molt::Query<const Ant, const molt::Transform> ants, molt::Res<ScentMap> scent)
{
    for (auto [ant, transform] : ants)
        scent->mark(ant.tribe, ant.lays(), geo::flat(transform.position), ant.gland);
}

// Each tick spreads one layer, by as much as all would in their turn.
void fadeTrails(molt::Res<ScentMap> scent, molt::Res<const Settings> settings, molt::Res<const Weather> weather,
                molt::Time time)
{
    const float spread = settings->diffusion * time.dt * ScentMap::kLayers;
    scent->diffuse(time.tick % ScentMap::kLayers, std::min(spread, 1.0f));
    scent->evaporate(std::min(settings->evaporation * rainFactor(*weather) * time.dt, 1.0f));
}

void registerScent(molt::Module& module)
{
    module.startup<clearScent>();
    module.update<layTrails, fadeTrails>();
    module.action<clearScent>().named("washTrailsAway");
}

} // namespace colony::world
