#include "world/scent.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace colony {

namespace {

constexpr float kFeelerLength = 2.6f;
constexpr float kFeelerSpread = 0.7f;
constexpr float kFaintest = 1e-4f;

std::size_t offsetOf(Tribe tribe, Trail trail)
{
    return (indexOf(tribe) * 2 + static_cast<std::size_t>(trail)) * ScentMap::Cells::cells;
}

} // namespace

void ScentMap::reset()
{
    levels.clear();
    levels.resize(kLayers * Cells::cells, 0.0f);
}

void ScentMap::mark(Tribe tribe, Trail trail, geo::Point where, float strength)
{
    float& level = levels[offsetOf(tribe, trail) + Cells::index(where)];
    level = std::max(level, strength);
}

float ScentMap::smell(Tribe tribe, Trail trail, geo::Point where) const
{
    return levels[offsetOf(tribe, trail) + Cells::index(where)];
}

float ScentMap::bearing(Tribe tribe, Trail trail, geo::Point where, geo::Point heading) const
{
    const float ahead = smell(tribe, trail, where + heading * kFeelerLength);
    const float left = smell(tribe, trail, where + geo::veer(heading, kFeelerSpread) * kFeelerLength);
    const float right = smell(tribe, trail, where + geo::veer(heading, -kFeelerSpread) * kFeelerLength);
    if (ahead >= left && ahead >= right)
        return 0.0f;
    return left > right ? 1.0f : -1.0f;
}

void ScentMap::evaporate(float fraction)
{
    const float kept = 1.0f - fraction;
    for (float& level : levels)
        level = level > kFaintest ? level * kept : 0.0f;
}

void ScentMap::diffuse(std::size_t layer, float fraction)
{
    float* const now = std::next(levels.data(), static_cast<std::ptrdiff_t>(layer * Cells::cells));
    std::array<float, Cells::cells> before;
    std::copy_n(now, before.size(), before.begin());

    for (int row = 1; row < Cells::rows - 1; ++row) {
        for (int column = 1; column < Cells::columns - 1; ++column) {
            const std::size_t i = Cells::index(column, row);
            const float around = before[i - 1] + before[i + 1] + before[i - Cells::columns] + before[i + Cells::columns];
            now[i] += (around * 0.25f - before[i]) * fraction;
        }
    }
}

std::span<const float> ScentMap::layerOf(Tribe tribe, Trail trail) const
{
    return {levels.data() + offsetOf(tribe, trail), Cells::cells};
}

} // namespace colony
