#ifndef COLONY_CREATURES_CREATURES_H
#define COLONY_CREATURES_CREATURES_H

#include <optional>

#include "core/grid.h"
#include "world/meadow.h"
#include "world/scent.h"

namespace colony {

struct Walker {
    molt::Vec2 heading{1.0f, 0.0f};
    float speed = 0.0f;
};

struct Vitality {
    float health = 3.0f;
    float secondsLeft = 120.0f;

    bool spent() const { return health <= 0.0f || secondsLeft <= 0.0f; }
};

struct Ant {
    molt::Entity home;
    Tribe tribe = Tribe::red;
    Caste caste = Caste::worker;
    float load = 0.0f;
    float gland = 1.0f; // weakens with the time since the nest or the food, so a trail leads back there

    bool laden() const { return load > 0.0f; }
    Trail follows() const { return laden() ? Trail::toHome : Trail::toFood; }
    Trail lays() const { return laden() ? Trail::toFood : Trail::toHome; }
};

struct Egg {
    molt::Entity nest;
    Caste caste = Caste::worker;
    float secondsLeft = 3.0f;
};

struct Beetle {
    float sight = 6.0f;
    float jaws = 0.9f;
    float chewing = 0.0f;
    int eaten = 0;
};

// An event.
struct Bite {
    molt::Entity victim;
    float damage = 0.0f;
};

// Where every ant stood at the start of the tick.
class Crowd {
public:
    struct Member {
        molt::Entity entity;
        geo::Point where;
        Tribe tribe;
        Caste caste;
    };

    void clear();
    void add(const Member& member);
    std::optional<Member> nearest(geo::Point where, float reach, std::optional<Tribe> spared = {}) const;
    float bitesAround(geo::Point where, float reach) const;

private:
    Buckets<Member, 2> members_;
};

namespace creatures {
void spawnAnt(molt::Commands& commands, molt::Random& random, const Ant& ant, geo::Point where);
void registerNests(molt::Module& module);
void registerAnts(molt::Module& module);
void registerCombat(molt::Module& module);
} // namespace creatures

} // namespace colony

#endif
