// What an output directory holds, so that the generator can tell what it would change or drop there.
#pragma once

#include "select/choices.hpp"

namespace primtune {

inline constexpr std::string_view manifest_name = "primtune/manifest.json";
// Every adapter includes it first.
inline constexpr std::string_view architectures_name = "primtune/architectures.cuh";

struct Manifest {
  Strings files;
  Choices choices;
};

std::string write_manifest(const Manifest& manifest);

// Empty if the directory has none.
Manifest read_manifest(const fs::path& directory);

} // namespace primtune
