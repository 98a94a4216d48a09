// The Molt SDK: the one header that gameplay code includes.
//
// Every file of a game pays for these headers on every save, and sees every name that they bring. So they hold
// templates and little else, and include no standard header that declares names such as `time` or `remove`.
#ifndef MOLT_HPP
#define MOLT_HPP

#if __cplusplus < 202002L
#error "Molt needs C++20. Compile with -std=c++20."
#endif

#include "commands.hpp"
#include "components.hpp"
#include "detail/preinstantiate.hpp"
#include "draw.hpp"
#include "entity.hpp"
#include "input.hpp"
#include "list.hpp"
#include "log.hpp"
#include "math.hpp"
#include "module.hpp"
#include "params.hpp"
#include "query.hpp"
#include "string.hpp"

namespace molt::detail {
[[maybe_unused]] static constexpr const char* source_file(ThisFile, long) { return __BASE_FILE__; }
} // namespace molt::detail

#elif !defined(MOLT_HPP_AGAIN)
#define MOLT_HPP_AGAIN

// In a precompiled header, __BASE_FILE__ names that header. The source file's own #include then arrives here, and adds
// a better overload.
namespace molt::detail {
[[maybe_unused]] static constexpr const char* source_file(ThisFile, int) { return __BASE_FILE__; }
} // namespace molt::detail

#endif
