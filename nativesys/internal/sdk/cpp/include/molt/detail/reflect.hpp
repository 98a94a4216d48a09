// Makes a Layout of any type that the world can hold, and refuses the rest.
#pragma once

#include <array>

#include "../entity.hpp"
#include "../list.hpp"
#include "../params.hpp"
#include "../string.hpp"
#include "fields.hpp"
#include "tables.hpp"

namespace molt::detail {

template <class T> struct Sequence {
    static constexpr Kind kind = Kind::refused;
};
template <class T> struct Sequence<List<T>> {
    static constexpr Kind kind = Kind::list;
    static constexpr size_t count = 0;
    using Element = T;
};
template <class T, size_t N> struct Sequence<T[N]> {
    static constexpr Kind kind = Kind::array;
    static constexpr size_t count = N;
    using Element = T;
};
template <class T, size_t N> struct Sequence<std::array<T, N>> : Sequence<T[N]> {};
template <class T> struct Sequence<std::array<T, 0>> : Sequence<void> {};

template <class T> consteval Kind kind_of() {
    if constexpr (__is_same(T, bool))
        return Kind::boolean;
    else if constexpr (__is_same(T, char))
        return Kind::character;
    else if constexpr (__is_same(T, float))
        return Kind::float32;
    else if constexpr (__is_same(T, double))
        return Kind::float64;
    else if constexpr (__is_same(T, Entity))
        return Kind::entity;
    else if constexpr (__is_same(T, String))
        return Kind::string;
    else if constexpr (__is_enum(T))
        return Kind::enumeration;
    else if constexpr (Sequence<T>::kind != Kind::refused)
        return Sequence<T>::kind;
    else if constexpr (__is_class(T))
        return __is_aggregate(T) ? Kind::structure : Kind::refused;
    else if constexpr (sizeof(T) <= 8 && requires(T n) { n % n; })
        return static_cast<Kind>(static_cast<int>(T(-1) < T(1) ? Kind::int8 : Kind::uint8) + __builtin_ctz(sizeof(T)));
    else
        return Kind::refused;
}

// Says what is wrong with a type that the world cannot hold, and what to use instead.
template <class Struct, class Field> consteval void refuse() {
    if constexpr (
        requires(Field f) { f.c_str(); } || requires(Field f) { f.remove_prefix(0); })
        static_assert(
            allowed<Struct, Field>,
            "molt: the memory of a std::string or std::string_view would not survive a reload. Use molt::String.");
    else if constexpr (requires { typename Field::allocator_type; })
        static_assert(allowed<Struct, Field>,
                      "molt: the memory of a std::vector or other standard container would not survive a reload. Use "
                      "molt::List, or keep it in a molt::Scratch.");
    else if constexpr (std::is_pointer_v<Field> || requires { typename Field::element_type; })
        static_assert(allowed<Struct, Field>,
                      "molt: a pointer would not survive a reload. Use molt::Entity to refer to an entity, "
                      "molt::String for text, molt::List for a sequence, or molt::Scratch for anything else.");
    else if constexpr (__is_polymorphic(Field))
        static_assert(allowed<Struct, Field>,
                      "molt: a virtual function would not survive a reload. Use an enum field and a switch, or a "
                      "component for each kind.");
    else if constexpr (__is_union(Field))
        static_assert(
            allowed<Struct, Field>,
            "molt: the engine cannot tell which member of a union is live. Use a struct with a field for each.");
    else if constexpr (__is_class(Field))
        static_assert(allowed<Struct, Field>,
                      "molt: the world holds only aggregates. Use a struct with public fields, default values and no "
                      "constructors, or keep this in a molt::Scratch.");
    else
        static_assert(allowed<Struct, Field>,
                      "molt: the world cannot hold this type. Use bool, char, an integer of up to 64 bits, float, "
                      "double or an enum.");
}

template <class Struct, class Field> consteval bool check_field() {
    constexpr Kind kind = kind_of<Field>();
    if constexpr (kind == Kind::refused) refuse<Struct, Field>();
    if constexpr (kind == Kind::list || kind == Kind::array)
        return check_field<Struct, typename Sequence<Field>::Element>();
    return kind != Kind::refused;
}

// The parameters that would otherwise pass for components.
template <class T> constexpr bool is_parameter = __is_same(T, Time) || __is_same(T, Exclusive);
template <class T> constexpr bool is_parameter<With<T>> = true;
template <class T> constexpr bool is_parameter<Without<T>> = true;
template <class T> constexpr bool is_parameter<Added<T>> = true;
template <class T> constexpr bool is_parameter<Removed<T>> = true;
template <class T> constexpr bool is_parameter<Changed<T>> = true;

template <class T> struct AnyBase {
    template <class Base>
        requires(__is_base_of(Base, T) && !__is_same(Base, T))
    operator Base() const;
};

template <class T> consteval bool check_struct() {
    if constexpr (requires { T{AnyBase<T>{}}; })
        static_assert(allowed<T>, "molt: a struct in the world cannot have a base class. Make the base a field.");
    else if constexpr (!__is_assignable(T&, T&&))
        static_assert(allowed<T>,
                      "molt: a struct in the world cannot have a reference or const field. Use a plain value, or "
                      "molt::Entity to refer to an entity.");
    else if constexpr (!requires { T{}; })
        static_assert(allowed<T>,
                      "molt: the engine takes a struct's defaults from T{}, which does not compile. Use fields that "
                      "need no constructor arguments.");
    else if constexpr (alignof(T) > 256)
        static_assert(allowed<T>, "molt: the world aligns to 256 bytes at most. Use a smaller alignas.");
    else if constexpr (count_fields<T>() > max_fields)
        static_assert(allowed<T>,
                      "molt: a struct can have 128 fields at most. Group some in a nested struct or a std::array.");
    else if constexpr (Binder<count_fields<T>()>::template has_more<T>)
        static_assert(allowed<T>,
                      "molt: a field of this struct cannot be made from {}, as its type needs constructor arguments or "
                      "has an explicit constructor. Give that type public fields, default values and no constructors.");
    else
        return true;
    return false;
}

// What follows has internal linkage, so that each source file reports its own layouts. Otherwise the linker would merge
// two different structs of one name, and the engine could not refuse them.
namespace {

template <class T> consteval Layout make_layout();

template <class T> struct Reflected {
    static const Layout layout;
};
template <class T> constexpr Layout Reflected<T>::layout = make_layout<T>();

// A T whose fields have addresses at compile time. Where T{} is a constant it is that too, and no code is needed.
template <class T> union Specimen {
    char none{};
    T value;

    constexpr ~Specimen() {}
    static void make(void* at) { ::new (at) T{}; }
    static void destroy(void* at) { static_cast<T*>(at)->~T(); }
};
template <class T>
    requires requires { typename Indices<(void(T{}), 0)>; }
union Specimen<T> {
    T value{};

    constexpr ~Specimen() {}
    static constexpr std::nullptr_t make{}, destroy{};
};

template <class T> constexpr Specimen<T> specimen{};
template <class T> constexpr auto fields = Binder<count_fields<T>()>::of(const_cast<T&>(specimen<T>.value));
template <class... F> constexpr const Layout* layouts[] = {&Reflected<F>::layout...};

template <class T, class... F> consteval void add_fields(Layout& layout, const Fields<F...>& found) {
    if constexpr ((check_field<T, F>() && ...)) {
        layout.count = sizeof...(F);
        layout.members = spell<fields<T>.addresses>();
        layout.fields = layouts<F...>;
        layout.specimen = &specimen<T>;
        layout.addresses = found.addresses.of;
        layout.make = Specimen<T>::make;
        layout.destroy = Specimen<T>::destroy;
    }
}
template <class T> consteval void add_fields(Layout&, BitFields) {
    static_assert(
        allowed<T>,
        "molt: a struct in the world cannot have a bit-field or an anonymous union, or be packed. Use whole fields, "
        "such as bool or uint8_t.");
}

// A plain enum has only the values that fit in its enumerators' bits, and from version 20 clang holds constants to that.
#if defined(__clang__) && __clang_major__ >= 20
template <class E, size_t Bits>
constexpr bool has_value = requires { spell<static_cast<E>(static_cast<__underlying_type(E)>(Bits))>(); };
#else
template <class E, size_t Bits> constexpr bool has_value = true;
#endif

template <class E, size_t Count = 128> consteval size_t count_values() {
    if constexpr (Count == 1 || has_value<E, Count - 1>)
        return Count;
    else
        return count_values<E, Count / 2>();
}

// Spells the values from -1 to 127, or as many of them as there are. A plain 0 stands for a -1 that there is not.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif
template <class E, size_t... I> consteval const char* spell_enumerators(Indices<I...>) {
    using Integer = __underlying_type(E);
    if constexpr (has_value<E, SIZE_MAX>)
        return spell<__builtin_bit_cast(E, static_cast<Integer>(-1)),
                     __builtin_bit_cast(E, static_cast<Integer>(I))...>();
    else
        return spell<0, __builtin_bit_cast(E, static_cast<Integer>(I))...>();
}
#ifdef __clang__
#pragma clang diagnostic pop
#endif

template <class T> consteval Layout make_layout() {
    constexpr Kind kind = kind_of<T>();
    Layout layout{kind, sizeof(T)};
#if defined(__clang__) && __cpp_rtti
    if constexpr (kind == Kind::enumeration || kind == Kind::structure) layout.mangled = &typeid(T);
#endif
    if constexpr (kind == Kind::enumeration) {
        layout.element = &Reflected<__underlying_type(T)>::layout;
        layout.name = spell<T>();
        layout.members = spell_enumerators<T>(UpTo<count_values<T>()>{});
    } else if constexpr (kind == Kind::list || kind == Kind::array) {
        layout.element = &Reflected<typename Sequence<T>::Element>::layout;
        layout.count = Sequence<T>::count;
    } else if constexpr (kind == Kind::structure) {
        layout.name = spell<T>();
        layout.align = alignof(T);
        layout.file = source_file(FileOf<T>{}, 0);
        if constexpr (check_struct<T>() && !__is_empty(T)) add_fields<T>(layout, fields<T>);
    }
    return layout;
}

// The layout of a component, resource or event.
template <class T> consteval const Layout* struct_layout() {
    if constexpr (!describes(FileOf<T>{}, 0))
        return nullptr;
    else if constexpr (is_parameter<T>)
        static_assert(allowed<T>,
                      "molt: this type is not a component, resource or event. Make it a parameter of a system.");
    else if constexpr (kind_of<T>() == Kind::structure)
        return &Reflected<T>::layout;
    else if constexpr (__is_polymorphic(T) ||
                       (__is_class(T) && kind_of<T>() == Kind::refused && !requires { typename T::value_type; }))
        refuse<T, T>();
    else
        static_assert(allowed<T>, "molt: a component, resource or event must be a struct. Wrap this type in one.");
    return nullptr;
}

template <class T> Registration registration{struct_layout<T>()};

} // namespace
} // namespace molt::detail
