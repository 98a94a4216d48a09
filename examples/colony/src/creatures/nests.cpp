#include "creatures/creatures.h"

#include <cstddef>
#include <unordered_map>

namespace colony::creatures {

static Caste drawCaste(molt::Random& random)
{
    int lot = random.range(0, 100);
    for (std::size_t i = 0; i < kCastes.size(); ++i) {
        lot -= kCastes[i].share;
        if (lot < 0)
            return static_cast<Caste>(i);
    }
    return Caste::worker;
}

static geo::Point placeIn(const Nest& nest, const molt::Transform& transform, molt::Random& random)
{
    const geo::Point direction = geo::randomDirection(random);
    return geo::flat(transform.position) + direction * random.range(0.0f, nest.radius);
}

void foundColony(molt::Entity self, const Nest& nest, const molt::Transform& transform,
                 molt::Res<const Settings> settings, molt::Commands commands, molt::Random random)
{
    for (int i = 0; i < settings->foundingAnts; ++i) {
        const Ant ant{.home = self, .tribe = nest.tribe, .caste = drawCaste(random)};
        const geo::Point where = placeIn(nest, transform, random);
        spawnAnt(commands, random, ant, where);
    }
}

void takeCensus(molt::Query<molt::Entity, Nest> nests, molt::Query<const Ant> ants, molt::Query<const Egg> eggs)
{
    std::unordered_map<molt::Entity, int> heads;
    for (auto [ant] : ants)
        ++heads[ant.home];
    for (auto [egg] : eggs)
        ++heads[egg.nest];
    for (auto [entity, nest] : nests)
        nest.population = heads[entity];
}

void storeFood(molt::Events<Delivery> deliveries, molt::Query<Nest> nests)
{
    for (const Delivery& delivery : deliveries) {
        if (Nest* nest = nests.get<Nest>(delivery.nest)) {
            nest->granary += delivery.amount;
            nest->gathered += delivery.amount;
        }
    }
}

void layEggs(molt::Entity self, Nest& nest, const molt::Transform& transform, molt::Res<const Settings> settings,
             molt::Commands commands, molt::Random random)
{
    if (nest.granary < settings->eggCost || nest.population >= settings->maxAntsPerNest)
        return;
    nest.granary -= settings->eggCost;

    const Egg egg{.nest = self, .caste = drawCaste(random)};
    commands.spawn(egg, molt::Transform{.position = geo::raised(placeIn(nest, transform, random))});
}

void hatchEggs(molt::Entity self, Egg& egg, const molt::Transform& transform, molt::Query<const Nest> nests,
               molt::Commands commands, molt::Random random, molt::Time time)
{
    egg.secondsLeft -= time.dt;
    if (egg.secondsLeft > 0.0f)
        return;
    commands.despawn(self);
    if (const Nest* nest = nests.get<const Nest>(egg.nest))
        spawnAnt(commands, random, {.home = egg.nest, .tribe = nest->tribe, .caste = egg.caste}, geo::flat(transform.position));
}

void mournAnts(molt::Events<molt::Despawned<Ant>> fallen, molt::Query<Nest> nests)
{
    for (const auto& ant : fallen)
        if (Nest* nest = nests.get<Nest>(ant.value.home))
            ++nest->losses;
}

void registerNests(molt::Module& module)
{
    module.startup<foundColony>();
    module.pre_update<takeCensus, mournAnts>();
    module.update<storeFood, layEggs, hatchEggs>().after("foraging");
}

} // namespace colony::creatures
