#pragma once

#include <optional>
#include <string>

namespace primtune {

inline constexpr std::size_t longest_demangled_name = 256 << 10;

// A function's name with its template arguments, and without its parameters.
// Nothing, if the name is malformed or takes too much text, time or stack.
std::optional<std::string> demangle(const std::string& name);

} // namespace primtune
