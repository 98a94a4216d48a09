#pragma once

#include <array> // declares std::tuple_size and std::tuple_element

#include "detail/tables.hpp"
#include "entity.hpp"
#include "params.hpp"

namespace molt {
namespace detail {

// What one of a query's arguments asks for, and what a row gives for it.
template <class T> struct Term {
    static constexpr Role role = Role::component;
    using Type = T;
    using Value = T&;
};
template <class T> struct Term<T*> {
    static constexpr Role role = Role::optional;
    using Type = T;
    using Value = T*;
};
template <class T> struct Term<With<T>> {
    static constexpr Role role = Role::with;
    using Type = const T;
};
template <class T> struct Term<Without<T>> {
    static constexpr Role role = Role::without;
    using Type = const T;
};
template <> struct Term<Entity> {
    static constexpr Role role = Role::self;
    using Type = const Entity;
    using Value = Entity;
};
template <> struct Term<const Entity> : Term<Entity> {};
template <class T> struct Term<T&> : Term<T> {};

// A list of roles, and where each term or parameter finds its data.
template <Role... R> struct Roles {
    static constexpr size_t count = sizeof...(R), columns = (size_t{0} + ... + (R <= Role::optional));
    static constexpr size_t values = columns + (size_t{0} + ... + (R == Role::self));

    static consteval size_t columns_before(size_t index) {
        size_t i = 0, found = 0;
        ((found += i++ < index && R <= Role::optional), ...);
        return found;
    }

    // The index of the term that gives a row's nth value.
    static consteval size_t giving(size_t nth) {
        size_t index = 0, seen = 0;
        ((index += (seen += R <= Role::optional || R == Role::self) <= nth), ...);
        return index;
    }
};

// The index of the first true, or the count if there is none.
template <class... B> consteval size_t first_true(B... flags) {
    size_t index = 0;
    static_cast<void>(((flags || (index++, false)) || ...));
    return index;
}

template <size_t I, class First, class... Rest> struct Nth : Nth<I - 1, Rest...> {};
template <class First, class... Rest> struct Nth<0, First, Rest...> : Term<First> {};

// One entity of a query, for structured bindings.
template <class... T> class Row {
protected:
    using Shape = Roles<Term<T>::role...>;

public:
    template <size_t I> typename Nth<Shape::giving(I), T...>::Value get() const noexcept {
        using Found = Nth<Shape::giving(I), T...>;
        if constexpr (Found::role == Role::self) {
            return reinterpret_cast<const Entity*>(base_ + offsets_[0])[row_];
        } else {
            using Type = typename Found::Type;
            const uint64_t offset = offsets_[1 + Shape::columns_before(Shape::giving(I))];
            Type* const value = reinterpret_cast<Type*>(base_ + offset) + (__is_empty(Type) ? 0 : row_);
            if constexpr (Found::role == Role::optional)
                return offset != 0 ? value : nullptr;
            else
                return *value;
        }
    }

protected:
    char* base_ = nullptr;
    size_t row_ = 0;
    uint64_t offsets_[1 + Shape::columns] = {}; // of the entities, and then of each column
};

struct End {};

template <class... T> class Cursor : Row<T...> {
public:
    Cursor(char* base, const molt_query& query) noexcept
        : next_(reinterpret_cast<const uint64_t*>(base + query.spans)), left_(query.span_count) {
        this->base_ = base;
        advance(UpTo<1 + Row<T...>::Shape::columns>{});
    }

    const Row<T...>& operator*() const noexcept { return *this; }
    bool operator==(End) const noexcept { return this->row_ == count_; }
    Cursor& operator++() noexcept {
        if (++this->row_ == count_) [[unlikely]]
            advance(UpTo<1 + Row<T...>::Shape::columns>{});
        return *this;
    }

private:
    // Moves to the next span that has rows, if there is one.
    template <size_t... I> void advance(Indices<I...>) noexcept {
        for (; left_ != 0 && this->row_ == count_; left_--, next_ += 1 + sizeof...(I)) {
            this->row_ = 0;
            count_ = reinterpret_cast<const molt_span*>(next_)->count;
            ((this->offsets_[I] = next_[1 + I]), ...);
        }
    }

    const uint64_t* next_;
    size_t left_, count_ = 0;
};

} // namespace detail

// A parameter that reaches every entity with the given components: `for (auto [a, b] : query)`. A term is T, const T,
// T* or const T* (optional), Entity, With<T> or Without<T>. The filters give no value.
template <class... Terms> class Query {
    using Shape = detail::Roles<detail::Term<Terms>::role...>;

public:
    Query(char* base, const molt_query& query) noexcept
        : base_(base),
          index_(reinterpret_cast<const uint64_t*>(base + reinterpret_cast<const molt_world*>(base)->index)),
          lookup_(reinterpret_cast<const uint64_t*>(base + query.lookup)),
          slots_(reinterpret_cast<const molt_world*>(base)->slots),
          query_(&query) {}

    detail::Cursor<Terms...> begin() const noexcept { return {base_, *query_}; }
    detail::End end() const noexcept { return {}; }

    bool empty() const noexcept { return begin() == end(); }
    std::size_t size() const noexcept {
        const auto* const spans = reinterpret_cast<const uint64_t*>(base_ + query_->spans);
        std::size_t total = 0;
        for (std::size_t i = 0; i < query_->span_count; i++)
            total += reinterpret_cast<const molt_span*>(spans + i * (2 + Shape::columns))->count;
        return total;
    }

    // The entity's T, or null if the entity is dead or does not match.
    template <class T> T* get(Entity entity) const noexcept {
        constexpr std::size_t term = detail::first_true((detail::Term<Terms>::role <= detail::Role::optional &&
                                                         (__is_same(typename detail::Term<Terms>::Type, T) ||
                                                          __is_same(const typename detail::Term<Terms>::Type, T)))...);
        static_assert(term < Shape::count,
                      "molt: Query::get<T> needs T among the query's components. Add it there, or write get<const T> "
                      "if the query has const T.");
        uint64_t row = 0;
        const uint64_t offset = find(entity, Shape::columns_before(term), row);
        if (offset == 0) return nullptr;
        T* const value = reinterpret_cast<T*>(base_ + offset) + (__is_empty(T) ? 0 : row);
        if (value == nullptr) __builtin_unreachable(); // lets the caller's test fold into the one above
        return value;
    }

    // Whether the entity is alive and matches.
    bool contains(Entity entity) const noexcept {
        constexpr std::size_t term = detail::first_true((detail::Term<Terms>::role == detail::Role::component)...);
        static_assert(term < Shape::count || Shape::columns == 0,
                      "molt: Query::contains cannot work from optional components alone. Add a required one.");
        uint64_t row = 0;
        return find(entity, Shape::columns_before(term), row) != 0;
    }

private:
    uint64_t find(Entity entity, std::size_t column, uint64_t& row) const noexcept {
        const uint64_t slot = entity.bits() & UINT32_MAX;
        if (slot >= slots_) return 0;
        const uint64_t word = index_[slot];
        if (word >> (MOLT_ROW_BITS + MOLT_TABLE_BITS) != entity.bits() >> 32) return 0;
        row = word & ((uint64_t{1} << MOLT_ROW_BITS) - 1);
        const uint64_t table = word >> MOLT_ROW_BITS & ((uint64_t{1} << MOLT_TABLE_BITS) - 1);
        return lookup_[table * (Shape::columns != 0 ? Shape::columns : 1) + column];
    }

    char* base_;
    const uint64_t* index_;
    const uint64_t* lookup_;
    uint64_t slots_;
    const molt_query* query_;
};

} // namespace molt

template <class... T> struct std::tuple_size<molt::detail::Row<T...>> {
    static constexpr std::size_t value = molt::detail::Roles<molt::detail::Term<T>::role...>::values;
};
template <std::size_t I, class... T> struct std::tuple_element<I, molt::detail::Row<T...>> {
    using type =
        typename molt::detail::Nth<molt::detail::Roles<molt::detail::Term<T>::role...>::giving(I), T...>::Value;
};
