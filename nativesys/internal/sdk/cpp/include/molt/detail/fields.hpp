// Counts an aggregate's fields and takes their addresses.
#pragma once

#include "base.hpp"

namespace molt::detail {

constexpr size_t max_fields = 128;

template <size_t N> struct Addresses {
    const void* of[N];
};

template <class... F> struct Fields {
    Addresses<sizeof...(F)> addresses;
};

struct BitFields {};

template <class... F> constexpr Fields<F...> fields_at(F&... fields) { return {{{__builtin_addressof(fields)...}}}; }

struct Anything {
    template <class T> operator T() const;
};

// Binder<N>::fits<T> says whether T has N fields or more. An empty pair of braces fills exactly one field of any type,
// a C array included, unless the field needs constructor arguments: has_more<T> says whether any field follows the first
// N. Binder<N>::of takes apart a T that has exactly N.
template <size_t N> struct Binder;
template <> struct Binder<0> {
    template <class T> static constexpr bool has_more = requires { T{Anything{}}; };
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists
#define MOLT_OPEN(...) __VA_ARGS__
#define MOLT_BINDER(n, braces, ...)                                                          \
    template <> struct Binder<n> {                                                           \
        template <class T> static constexpr bool fits = requires { T{MOLT_OPEN braces}; };   \
        template <class T>                                                                   \
        static constexpr bool has_more = requires { T{MOLT_OPEN braces, Anything{}}; };      \
        template <class T> static constexpr auto of(T& value) {                              \
            auto& [__VA_ARGS__] = value;                                                     \
            if constexpr (requires { detail::fields_at(__VA_ARGS__); })                      \
                return detail::fields_at(__VA_ARGS__);                                       \
            else                                                                             \
                return BitFields{};                                                          \
        }                                                                                    \
    };
// Each of these defines the binders from n + 1 on. `braces` and the names after it are those of the first n fields.
#define MOLT_BINDERS_2(n, p, braces, ...)                                                    \
    MOLT_BINDER(n + 1, (MOLT_OPEN braces {}), __VA_ARGS__ p##0)                              \
    MOLT_BINDER(n + 2, (MOLT_OPEN braces {}, {}), __VA_ARGS__ p##0, p##1)
#define MOLT_BRACES_2 {}, {},
#define MOLT_BRACES_8 MOLT_BRACES_2 MOLT_BRACES_2 MOLT_BRACES_2 MOLT_BRACES_2
#define MOLT_BRACES_32 MOLT_BRACES_8 MOLT_BRACES_8 MOLT_BRACES_8 MOLT_BRACES_8
#define MOLT_NAMES_2(p) p##0, p##1,
#define MOLT_NAMES_8(p) MOLT_NAMES_2(p##0) MOLT_NAMES_2(p##1) MOLT_NAMES_2(p##2) MOLT_NAMES_2(p##3)
#define MOLT_NAMES_32(p) MOLT_NAMES_8(p##0) MOLT_NAMES_8(p##1) MOLT_NAMES_8(p##2) MOLT_NAMES_8(p##3)
#define MOLT_BINDERS_8(n, p, braces, ...)                                                                          \
    MOLT_BINDERS_2(n, p##0, braces, __VA_ARGS__)                                                                   \
    MOLT_BINDERS_2(n + 2, p##1, (MOLT_OPEN braces MOLT_BRACES_2), __VA_ARGS__ MOLT_NAMES_2(p##0))                  \
    MOLT_BINDERS_2(n + 4, p##2, (MOLT_OPEN braces MOLT_BRACES_2 MOLT_BRACES_2),                                    \
                   __VA_ARGS__ MOLT_NAMES_2(p##0) MOLT_NAMES_2(p##1))                                              \
    MOLT_BINDERS_2(n + 6, p##3, (MOLT_OPEN braces MOLT_BRACES_2 MOLT_BRACES_2 MOLT_BRACES_2),                      \
                   __VA_ARGS__ MOLT_NAMES_2(p##0) MOLT_NAMES_2(p##1) MOLT_NAMES_2(p##2))
#define MOLT_BINDERS_32(n, p, braces, ...)                                                                         \
    MOLT_BINDERS_8(n, p##0, braces, __VA_ARGS__)                                                                   \
    MOLT_BINDERS_8(n + 8, p##1, (MOLT_OPEN braces MOLT_BRACES_8), __VA_ARGS__ MOLT_NAMES_8(p##0))                  \
    MOLT_BINDERS_8(n + 16, p##2, (MOLT_OPEN braces MOLT_BRACES_8 MOLT_BRACES_8),                                   \
                   __VA_ARGS__ MOLT_NAMES_8(p##0) MOLT_NAMES_8(p##1))                                              \
    MOLT_BINDERS_8(n + 24, p##3, (MOLT_OPEN braces MOLT_BRACES_8 MOLT_BRACES_8 MOLT_BRACES_8),                     \
                   __VA_ARGS__ MOLT_NAMES_8(p##0) MOLT_NAMES_8(p##1) MOLT_NAMES_8(p##2))
// NOLINTEND(bugprone-macro-parentheses)

MOLT_BINDERS_32(0, a, (), )
MOLT_BINDERS_32(32, b, (MOLT_BRACES_32), MOLT_NAMES_32(a))
MOLT_BINDERS_32(64, c, (MOLT_BRACES_32 MOLT_BRACES_32), MOLT_NAMES_32(a) MOLT_NAMES_32(b))
MOLT_BINDERS_32(96, d, (MOLT_BRACES_32 MOLT_BRACES_32 MOLT_BRACES_32),
                MOLT_NAMES_32(a) MOLT_NAMES_32(b) MOLT_NAMES_32(c))

template <> struct Binder<max_fields + 1> {
    template <class T>
    static constexpr bool fits = requires { T{MOLT_BRACES_32 MOLT_BRACES_32 MOLT_BRACES_32 MOLT_BRACES_32 {}}; };
};
// clang-format on

#undef MOLT_OPEN
#undef MOLT_BINDER
#undef MOLT_BINDERS_2
#undef MOLT_BINDERS_8
#undef MOLT_BINDERS_32
#undef MOLT_BRACES_2
#undef MOLT_BRACES_8
#undef MOLT_BRACES_32
#undef MOLT_NAMES_2
#undef MOLT_NAMES_8
#undef MOLT_NAMES_32

// The number of T's fields, or max_fields + 1 for any more than that. Most structs are small, so the search starts low.
template <class T, size_t Least = 0, size_t Most = max_fields + 1> consteval size_t count_fields() {
    constexpr size_t middle = (Least + Most + 1) / 2, probe = middle < 2 * Least + 3 ? middle : 2 * Least + 3;
    if constexpr (Least == Most)
        return Least;
    else if constexpr (Binder<probe>::template fits<T>)
        return count_fields<T, probe, Most>();
    else
        return count_fields<T, Least, probe - 1>();
}

} // namespace molt::detail
