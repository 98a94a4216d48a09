// Turns a function into a System: its description, and the loop that calls it.
#pragma once

#include <typeinfo>

#include "arguments.hpp"

namespace molt::detail {

enum class Flush : uint8_t {};

// Whether `param`, or a term of it, reaches the column of `column` with a write on either side.
consteval bool collides(const Param& column, const Param& param) {
    if (param.role <= Role::optional) return param.type == column.type && (param.write || column.write);
    if (param.role == Role::query)
        for (const Param* const* term = param.terms; *term; term++)
            if (collides(column, **term)) return true;
    return false;
}

consteval bool any_collide(const Param* const* params, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            if (i != j && params[i]->role <= Role::optional && collides(*params[i], *params[j])) return true;
    return false;
}

template <class Source, bool> struct Restricted {
    using Type = Source;
};
template <class T> struct Restricted<T*, true> {
    using Type = T* __restrict;
};

template <auto> struct Function {};

namespace {

template <class P> using ArgumentOf = Argument<Bare<P>, P>;

// A tag's column has no bytes, so every row shares its first.
template <class P> constexpr size_t step = __is_empty(Bare<P>) ? 0 : 1;

template <auto F, class Result, class Order, class... P> struct Runner;

template <auto F, class Result, size_t... I, class... P> struct Runner<F, Result, Indices<I...>, P...> {
    using Shape = Roles<ArgumentOf<P>::param.role...>;
    static constexpr const Param* params[] = {&ArgumentOf<P>::param..., nullptr};
    static constexpr bool per_entity = ((ArgumentOf<P>::param.role <= Role::self) || ...);
    static constexpr bool disjoint = !any_collide(params, sizeof...(P));
    static constexpr bool answers = __is_same(Result, bool);
    static constexpr bool only_asks = ((ArgumentOf<P>::param.role >= Role::time &&
                                        ArgumentOf<P>::param.role <= Role::scratch && !ArgumentOf<P>::param.write) &&
                                       ...);
    static_assert((0 + ... + (ArgumentOf<P>::param.role == Role::random)) <= 1,
                  "molt: two Random parameters would give the same numbers. Take one, and draw from it twice.");

    // __restrict holds only for parameters, and only over code that is inlined before this function is.
    [[gnu::flatten]] static void rows(size_t row, size_t end,
                                      typename Restricted<typename ArgumentOf<P>::Source, disjoint>::Type... sources) {
        for (; row < end; row++) static_cast<void>(F(static_cast<P>(sources[row * step<P>])...));
    }

    static uint32_t run(const molt_call* call) {
        if constexpr (per_entity) {
            const uint64_t* next = call->spans;
            for (uint64_t left = call->span_count; left != 0; left--, next += 2 + Shape::columns) {
                const molt_span span = *reinterpret_cast<const molt_span*>(next);
                const Context context{*call, reinterpret_cast<const Entity*>(call->base + span.entities), next + 2};
                rows(span.first, size_t{span.first} + span.count,
                     ArgumentOf<P>::open(
                         context, ArgumentOf<P>::param.role <= Role::optional ? Shape::columns_before(I) : I)...);
            }
        } else {
            [[maybe_unused]] const Context context{*call, nullptr, nullptr};
            if constexpr (answers)
                return F(static_cast<P>(ArgumentOf<P>::open(context, I)[0])...);
            else
                static_cast<void>(F(static_cast<P>(ArgumentOf<P>::open(context, I)[0])...));
        }
        return 0;
    }

#if __cpp_rtti
    static constexpr System system{spell<F>(), &typeid(Function<F>), run, params};
#else
    static constexpr System system{spell<F>(), nullptr, run, params};
#endif
};

template <auto F, class Type = decltype(F)> struct SystemOf {
    static_assert(__is_same(Type, Flush),
                  "molt: a system must be a plain function or a static member function. Give a lambda's body a name.");
    static constexpr System system{};
    static constexpr bool answers = false, only_asks = true;
};
template <auto F, class Result, class... P, bool Noexcept>
struct SystemOf<F, Result (*)(P...) noexcept(Noexcept)> : Runner<F, Result, UpTo<sizeof...(P)>, P...> {};

template <auto... F> constexpr const System* systems[] = {&SystemOf<F>::system..., nullptr};

} // namespace
} // namespace molt::detail
