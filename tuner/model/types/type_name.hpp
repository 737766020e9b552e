// The names of users' C++ types. They reach headers as code, so only a narrow grammar passes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace primtune {

// A qualified name, whose template arguments are such names, fundamental types or integers, in one spelling.
// Anything else throws an Error.
std::string parse_type_name(std::string_view text);

// What would declare the type, if it is a class in plain namespaces, or a template there on fundamental types.
// `name` is from parse_type_name().
std::optional<std::string> forward_declaration(const std::string& name);

} // namespace primtune
