// What the name of a library's type tells of it.
#pragma once

#include <optional>
#include <string>

namespace primtune {

// Nothing for a program's own type, or one that holds such a type. All the others can be copied as bytes.
std::optional<int> known_size(const std::string& type);

// Nothing where it is the result of a program's functor, or the iterator is the program's own.
std::optional<std::string> known_value_type(const std::string& iterator);

} // namespace primtune
