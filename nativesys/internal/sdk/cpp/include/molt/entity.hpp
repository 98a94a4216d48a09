#pragma once

#include <compare>
#include <string_view> // the lightest header that declares std::hash

#include "detail/base.hpp"

namespace molt {

// The id of an entity. The default is null, and a dead id stays dead.
class Entity {
public:
    constexpr Entity() noexcept = default;

    static constexpr Entity from_bits(uint64_t bits) noexcept {
        Entity entity;
        entity.bits_ = bits;
        return entity;
    }
    constexpr uint64_t bits() const noexcept { return bits_; }

    // False for null. It says nothing of whether the entity is alive.
    constexpr explicit operator bool() const noexcept { return bits_ != 0; }

    friend constexpr bool operator==(Entity a, Entity b) noexcept { return a.bits_ == b.bits_; }
    friend constexpr std::strong_ordering operator<=>(Entity a, Entity b) noexcept { return a.bits_ <=> b.bits_; }

private:
    uint64_t bits_ = 0;
};

} // namespace molt

template <> struct std::hash<molt::Entity> {
    constexpr std::size_t operator()(molt::Entity entity) const noexcept { return entity.bits(); }
};
