// Instantiates now what <string_view> leaves for the end of each source file.
//
// gcc does not finish such work when it precompiles a header, so every compile would repeat it, for as long as an empty
// file takes in all. Evaluating the functions as constants puts them in the precompiled header.
#pragma once

#include <string_view>

#if defined(__GLIBCXX__) && !defined(__clang__) && _GLIBCXX_RELEASE >= 12
namespace molt::detail {

template <class Char> consteval bool preinstantiate() {
    using Traits = std::char_traits<Char>;
    Char letters[2]{}, copy[2]{};
    Traits::assign(letters, 1, Char{1});
    Traits::assign(copy[0], letters[0]);
    Traits::copy(copy, letters, 2);
    Traits::move(copy, letters, 2);
    const std::basic_string_view<Char> view(copy, Traits::length(letters));
    return Traits::find(view.data(), view.length(), Char{1}) == copy && Traits::compare(copy, letters, 2) == 0;
}

static_assert(preinstantiate<char>() && preinstantiate<wchar_t>() && preinstantiate<char16_t>() &&
              preinstantiate<char32_t>());
#if __cpp_char8_t
static_assert(preinstantiate<char8_t>());
#endif

} // namespace molt::detail
#endif
