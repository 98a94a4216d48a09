#include <memory>
#include <optional>
#include <tuple>

#include "creatures/creatures.h"
#include "world/meadow.h"

namespace colony::creatures {

namespace {

constexpr float kSoldierReach = 0.8f;
constexpr float kBeetleHealth = 60.0f;

// A point on the top or the bottom edge, and the way in from there.
std::tuple<geo::Point, geo::Point> pickEntrance(molt::Random& random)
{
    const geo::Point edge = geo::halfMeadow(1.0f);
    const float side = random.range(0, 2) == 0 ? -1.0f : 1.0f;
    const float x = random.range(-edge.x, edge.x);
    return {geo::Point{x, side * edge.y}, geo::Point{0.0f, -side}};
}

} // namespace

void gatherCrowd(molt::Query<molt::Entity, const Ant, const molt::Transform> ants, molt::Scratch<Crowd> crowd)
{
    crowd->clear();
    for (auto [entity, ant, transform] : ants)
        crowd->add({entity, geo::flat(transform.position), ant.tribe, ant.caste});
}

void releaseBeetles(molt::Query<const Beetle> beetles, molt::Res<const Settings> settings, molt::Commands commands,
                    molt::Random random, molt::Time time)
{
    if (time.tick % 60 != 0 || static_cast<int>(beetles.size()) >= settings->beetles)
        return;
    const auto [where, heading] = pickEntrance(random);
    commands.spawn(Beetle{}, Walker{geo::stored(heading), 3.0f}, Vitality{.health = kBeetleHealth},
                   molt::Transform{.position = geo::raised(where)});
}

void huntAnts(Beetle& beetle, Walker& walker, Vitality& vitality, const molt::Transform& transform,
              molt::Scratch<const Crowd> crowd, molt::Emit<Bite> bite, molt::Time time)
{
    const geo::Point where = geo::flat(transform.position);
    vitality.health -= crowd->bitesAround(where, beetle.jaws * 1.5f) * time.dt;

    beetle.chewing = geo::approach(beetle.chewing, 0.0f, time.dt);
    walker.speed = beetle.chewing > 0.0f ? 0.5f : 5.0f;
    const std::optional<Crowd::Member> prey = crowd->nearest(where, beetle.sight);
    if (!prey || beetle.chewing > 0.0f)
        return;

    walker.heading = geo::stored(geo::directionOf(prey->where - where, geo::flat(walker.heading)));
    if (geo::within(where, prey->where, beetle.jaws)) {
        bite(Bite{prey->entity, 10.0f});
        beetle.chewing = 0.4f;
        ++beetle.eaten;
    }
}

void fightRivals(const Ant& ant, const molt::Transform& transform, molt::Scratch<const Crowd> crowd,
                 molt::Emit<Bite> bite, molt::Time time)
{
    if (ant.caste != Caste::soldier)
        return;
    if (const auto rival = crowd->nearest(geo::flat(transform.position), kSoldierReach, ant.tribe))
        bite(Bite{rival->entity, infoOf(ant.caste).bite * time.dt});
}

void sufferBites(molt::Events<Bite> bites, molt::Query<Vitality> living)
{
    for (const Bite& bite : bites)
        if (Vitality* vitality = living.get<Vitality>(bite.victim))
            vitality->health -= bite.damage;
}

void growOld(molt::Entity self, Vitality& vitality, molt::Commands commands, molt::Time time)
{
    vitality.secondsLeft -= time.dt;
    if (vitality.spent())
        commands.despawn(self);
}

void registerCombat(molt::Module& module)
{
    module.pre_update<gatherCrowd>();
    module.update<releaseBeetles, huntAnts, fightRivals, sufferBites, growOld>();
}

} // namespace colony::creatures
