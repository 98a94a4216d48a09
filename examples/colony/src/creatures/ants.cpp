#include <algorithm>
#include <cmath>

#include <molt/molt.hpp>

#include <glm/glm.hpp>

#include "creatures/creatures.h"

namespace colony::creatures {

namespace {

constexpr float kTurnRate = 14.0f;
constexpr float kHomingPull = 0.04f;

float paceOf(const Ant& ant, const Weather& weather)
{
    const float burden = ant.laden() ? 0.8f : 1.0f;
    return infoOf(ant.caste).speed * burden * (1.0f - 0.3f * weather.wetness);
}

void turnBack(Ant& ant, Walker& walker)
{
    walker.heading = geo::stored(-geo::flat(walker.heading));
    ant.gland = 1.0f;
}

} // namespace

void spawnAnt(molt::Commands& commands, molt::Random& random, const Ant& ant, geo::Point where)
{
    Walker walker;
    walker.heading = geo::stored(geo::randomDirection(random));
    Vitality vitality;
    vitality.secondsLeft *= random.range(0.5f, 1.5f);

    molt::Sprite sprite;
    sprite.color = colorOf(ant.tribe);
    sprite.size = {infoOf(ant.caste).size, infoOf(ant.caste).size};
    commands.spawn(ant, walker, vitality, sprite, molt::Transform{.position = geo::raised(where)});
}

void followTrails(Ant& ant, Walker& walker, const molt::Transform& transform, molt::Res<const ScentMap> scent,
                  molt::Res<const Weather> weather, molt::Random random, molt::Time time)
{
    const geo::Point heading = geo::flat(walker.heading);
    const float lead = scent->bearing(ant.tribe, ant.follows(), geo::flat(transform.position), heading);
    const float whim = random.range(-1.0f, 1.0f) * infoOf(ant.caste).restlessness;

    walker.heading = geo::stored(geo::veer(heading, lead * kTurnRate * time.dt + whim));
    walker.speed = paceOf(ant, *weather);
    ant.gland *= 1.0f - 0.25f * time.dt;
}

void pickBerries(molt::Query<Ant, Walker, const molt::Transform> ants, molt::Query<Bush, const molt::Transform> bushes)
{
    for (auto [bush, place] : bushes) {
        const geo::Point centre = geo::flat(place.position);
        const float radius = bush.radius();
        for (auto [ant, walker, transform] : ants) {
            if (ant.laden() || !geo::within(geo::flat(transform.position), centre, radius))
                continue;
            ant.load = std::min(infoOf(ant.caste).capacity, bush.berries);
            bush.berries -= ant.load;
            if (ant.laden())
                turnBack(ant, walker);
        }
    }
}

void returnHome(Ant& ant, Walker& walker, const molt::Transform& transform,
                molt::Query<const Nest, const molt::Transform> nests, molt::Emit<Delivery> deliver)
{
    const Nest* nest = nests.get<const Nest>(ant.home);
    if (nest == nullptr)
        return;
    const geo::Point toNest = geo::flat(nests.get<const molt::Transform>(ant.home)->position - transform.position);

    if (glm::length(toNest) > nest->radius) {
        if (ant.laden())
            walker.heading = geo::stored(geo::directionOf(geo::flat(walker.heading) + geo::directionOf(toNest) * kHomingPull));
        return;
    }
    ant.gland = 1.0f;
    if (ant.laden()) {
        deliver(Delivery{ant.home, ant.load});
        ant.load = 0.0f;
        turnBack(ant, walker);
    }
}

void walk(molt::Transform& transform, Walker& walker, molt::Time time)
{
    const geo::Point edge = geo::halfMeadow(0.5f);
    const geo::Point next = geo::flat(transform.position) + geo::flat(walker.heading) * (walker.speed * time.dt);
    if (std::abs(next.x) > edge.x)
        walker.heading.x = -walker.heading.x;
    if (std::abs(next.y) > edge.y)
        walker.heading.y = -walker.heading.y;
    transform.position = geo::raised(glm::clamp(next, -edge, edge));
}

void skirtRocks(molt::Query<molt::Transform, Walker> walkers, molt::Query<const Rock, const molt::Transform> rocks)
{
    for (auto [rock, place] : rocks) {
        const geo::Point centre = geo::flat(place.position);
        for (auto [transform, walker] : walkers) {
            if (!geo::within(geo::flat(transform.position), centre, rock.radius))
                continue;
            const geo::Point outward = geo::directionOf(geo::flat(transform.position) - centre);
            const geo::Point along = geo::leftOf(outward);
            transform.position = geo::raised(centre + outward * rock.radius);
            walker.heading = geo::stored(glm::dot(along, geo::flat(walker.heading)) < 0.0f ? -along : along);
        }
    }
}

void showLoad(const Ant& ant, molt::Sprite& sprite)
{
    sprite.color = ant.laden() ? molt::Color{0.7f, 1.0f, 0.4f} : colorOf(ant.tribe);
}

void registerAnts(molt::Module& module)
{
    module.update<followTrails, pickBerries, returnHome>().named("foraging");
    module.update<walk, skirtRocks>();
    module.post_update<showLoad>();
}

} // namespace colony::creatures
