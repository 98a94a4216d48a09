#ifndef COLONY_WORLD_SCENT_H
#define COLONY_WORLD_SCENT_H

#include <span>

#include "core/grid.h"
#include "world/meadow.h"

namespace colony {

enum class Trail : std::uint8_t { toHome, toFood };

// A resource: how strongly each square smells of each tribe's two trails.
class ScentMap {
public:
    using Cells = Lattice<2>;
    static constexpr std::size_t kLayers = kTribeCount * 2;

    void reset();
    void mark(Tribe tribe, Trail trail, geo::Point where, float strength);
    float smell(Tribe tribe, Trail trail, geo::Point where) const;

    // Positive if the trail is stronger ahead to the left, and negative if to the right.
    float bearing(Tribe tribe, Trail trail, geo::Point where, geo::Point heading) const;

    void evaporate(float fraction);
    void diffuse(std::size_t layer, float fraction);

    std::span<const float> layerOf(Tribe tribe, Trail trail) const;

    molt::List<float> levels;
};

namespace world {
void registerScent(molt::Module& module);
}

} // namespace colony

#endif
