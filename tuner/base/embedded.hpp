#pragma once

#include "base/files/files.hpp"

#include <string_view>

namespace primtune {

// Source files that the build puts into the program, by their path in the repository.
const FileTree& embedded_files();

// Those below `prefix`, by their path from there.
inline FileTree embedded_tree(std::string_view prefix) {
  FileTree tree;
  for (const auto& [name, contents] : embedded_files()) {
    if (name.starts_with(prefix)) {
      tree.emplace(name.substr(prefix.size()), contents);
    }
  }
  return tree;
}

} // namespace primtune
