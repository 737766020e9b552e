// A workload file's "types", "operators" and "include_paths".
#pragma once

#include "base/files/files.hpp"
#include "model/types/custom.hpp"
#include "workloads/loose_json.hpp"

namespace primtune {

// A path in a workload file that lies in `directory`. It may have backslashes, or start with ~/.
fs::path path_from(const Node& node, const fs::path& directory);

// With all of the file's types, and the include paths.
Custom read_types(const std::map<std::string, Node>& top, const fs::path& directory);

// Of the types' headers, and of every file that they include from beside themselves or from the include paths.
std::string digest_of_sources(const Custom& custom);

} // namespace primtune
