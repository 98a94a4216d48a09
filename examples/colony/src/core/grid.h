#ifndef COLONY_CORE_GRID_H
#define COLONY_CORE_GRID_H

#include <cassert>
#include <utility>
#include <vector>

#include "core/config.h"
#include "core/geometry.h"

namespace colony {

// Divides the meadow into squares of Side units.
template <int Side>
struct Lattice {
    static constexpr int columns = static_cast<int>(kMeadowWidth) / Side;
    static constexpr int rows = static_cast<int>(kMeadowHeight) / Side;
    static constexpr int cells = columns * rows;

    static std::pair<int, int> locate(geo::Point p)
    {
        const geo::Point cell = (p + geo::halfMeadow()) / static_cast<float>(Side);
        return {std::clamp(static_cast<int>(cell.x), 0, columns - 1), std::clamp(static_cast<int>(cell.y), 0, rows - 1)};
    }

    static std::size_t index(int column, int row)
    {
        assert(column >= 0 && column < columns && row >= 0 && row < rows);
        return static_cast<std::size_t>(row) * columns + static_cast<std::size_t>(column);
    }

    static std::size_t index(geo::Point p)
    {
        const auto [column, row] = locate(p);
        return index(column, row);
    }

    static geo::Point centre(int column, int row)
    {
        return (geo::Point(column, row) + 0.5f) * static_cast<float>(Side) - geo::halfMeadow();
    }
};

// Finds the items near a point.
template <typename Item, int Side>
class Buckets {
public:
    void clear()
    {
        for (auto& bucket : buckets_)
            bucket.clear();
    }

    void insert(geo::Point where, Item item)
    {
        buckets_[Cells::index(where)].push_back(std::move(item));
    }

    template <typename Visitor>
    void visit(geo::Point where, float reach, Visitor&& visitor) const
    {
        const auto [left, bottom] = Cells::locate(where - reach);
        const auto [right, top] = Cells::locate(where + reach);
        for (int row = bottom; row <= top; ++row)
            for (int column = left; column <= right; ++column)
                for (const Item& item : buckets_[Cells::index(column, row)])
                    visitor(item);
    }

private:
    using Cells = Lattice<Side>;
    std::vector<std::vector<Item>> buckets_{Cells::cells};
};

} // namespace colony

#endif
