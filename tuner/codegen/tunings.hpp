// The data of the headers, which reads the same for CUB and for rocPRIM.
#pragma once

#include "codegen/coverage.hpp"

namespace primtune {

// sm90 or gfx90a.
std::string identifier_of(Arch arch);
std::string tuning_template(Arch arch);

// The macro that holds the library version whose rows a build takes.
std::string version_macro(Arch arch);

// One architecture's template for a primitive, with a specialisation for each row.
std::string render_tunings(const Description& primitive, Arch arch, const std::set<int>& confirmed, const Choices& rows,
                           const Gaps& gaps);

std::string digest_of(const Choices& rows);

// Ends the digest in a build with PRIMTUNE_NATIVE.
inline constexpr std::string_view native_digest_suffix = "_native";

} // namespace primtune
