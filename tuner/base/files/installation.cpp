#include "base/files/installation.hpp"

namespace primtune {

std::string such_as_shipped_results(const fs::path& program) {
  std::error_code absent;
  const fs::path directory = fs::canonical(program, absent).parent_path();
  for (const char* relative : {"../share/primtune/results", "../db/results"}) {
    std::vector<fs::path> exports = entries_of((directory / relative).lexically_normal());
    std::erase_if(exports, [](const fs::path& path) { return path.extension() != ".json"; });
    if (!exports.empty()) {
      return ", such as the shipped " + std::ranges::min(exports).string();
    }
  }
  return {};
}

} // namespace primtune
