#pragma once

#include <compare>
#include <string_view>

#include "detail/memory.hpp"

namespace molt {

namespace detail {
template <class T>
concept Text = requires(const T& text, void (*take)(std::string_view)) { take(text); };
} // namespace detail

// Text that can be a field. It copies as a value.
class String {
public:
    constexpr String() noexcept = default;
    MOLT_HIDDEN String(const char* text) noexcept;
    MOLT_HIDDEN String(std::string_view text) noexcept;
    template <detail::Text T, class = typename T::allocator_type> // std::string
    String(const T& text) noexcept : String(std::string_view(text)) {}
    MOLT_HIDDEN String(const String& other) noexcept;
    MOLT_HIDDEN String(String&& other) noexcept;
    constexpr ~String() {
        if (ref_.capacity != 0) detail::release(&ref_);
    }

    MOLT_HIDDEN String& operator=(const String& other) noexcept;
    MOLT_HIDDEN String& operator=(String&& other) noexcept;
    MOLT_HIDDEN String& operator=(const char* text) noexcept;
    MOLT_HIDDEN String& operator=(std::string_view text) noexcept;
    template <detail::Text T, class = typename T::allocator_type> String& operator=(const T& text) noexcept {
        *this = std::string_view(text);
        return *this;
    }

    MOLT_HIDDEN String& operator+=(std::string_view text) noexcept;
    MOLT_HIDDEN String& operator+=(char letter) noexcept;
    MOLT_HIDDEN void clear() noexcept; // keeps its room

    // Valid until the string changes or the system returns.
    const char* c_str() const noexcept {
        return ref_.size != 0 ? static_cast<const char*>(detail::address(&ref_, ref_.at)) : "";
    }
    operator std::string_view() const noexcept { return {c_str(), ref_.size}; }
    // A template, so that a String turns into nothing else by way of a pointer: not a bool, nor an operand of + or -.
    template <class T>
        requires __is_same(T, const char*)
    operator T() const noexcept {
        return c_str();
    }

    constexpr std::size_t size() const noexcept { return ref_.size; }
    constexpr bool empty() const noexcept { return ref_.size == 0; }

    template <detail::Text T> bool operator==(const T& other) const noexcept {
        return std::string_view(*this) == std::string_view(other);
    }
    template <detail::Text T> std::strong_ordering operator<=>(const T& other) const noexcept {
        return std::string_view(*this).compare(std::string_view(other)) <=> 0;
    }

private:
    MOLT_HIDDEN void replace_from(std::size_t kept, std::string_view text) noexcept;

    molt_ref ref_{};
};

} // namespace molt
