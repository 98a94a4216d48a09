// Notes which entity a system is on, for the report of a fault.
//
// A store for each row would keep a loop from being vectorised. So unless the loop is known to be of another kind, the
// stores are ones that the optimiser may move out of it, where they are dead and cost nothing. It keeps them in a loop
// that can leave by a call or a trap: a throw, an assert, a misuse of the SDK. If they are gone, no entity is named.
#pragma once

#include "../entity.hpp"

namespace molt::detail {

template <bool Always> struct Progress {
    molt_progress* at;
    const Entity* entities;

    // Returns the row, which the system's arguments must be made from.
    size_t begin(size_t row) const noexcept {
        put(&at->begun, entities + row);
        // Nothing that depends on the row can now be done ahead of the store.
        if constexpr (Always) asm volatile("" : "+r"(row));
        return row;
    }
    void end(size_t row) const noexcept {
        if constexpr (!Always) put(&at->ended, entities + row);
    }
    void finish() const noexcept {
        if constexpr (Always) return;
        put(&at->begun, nullptr);
        put(&at->ended, nullptr);
    }

private:
    // A type of its own tells the optimiser that no data of the game's is touched.
    enum class Mark : uint64_t {};

    static void put(void* slot, const Entity* entity) noexcept {
        *static_cast<std::conditional_t<Always, volatile Mark, Mark>*>(slot) = Mark{reinterpret_cast<uintptr_t>(entity)};
    }
};

} // namespace molt::detail
