#include "base/files/installation.hpp"

namespace primtune {

std::optional<fs::path> find_shipped(const fs::path& installed, const fs::path& in_checkout, const fs::path& program) {
  std::error_code absent;
  const fs::path root = fs::canonical(program, absent).parent_path().parent_path();
  for (const fs::path& relative : {installed, in_checkout}) {
    if (!relative.empty() && fs::exists(root / relative, absent)) {
      return root / relative;
    }
  }
  return std::nullopt;
}

std::string such_as_shipped_results(const fs::path& program) {
  std::vector<fs::path> exports =
      entries_of(find_shipped("share/primtune/results", "db/results", program).value_or(""));
  std::erase_if(exports, [](const fs::path& path) { return path.extension() != ".json"; });
  return exports.empty() ? "" : ", such as the shipped " + std::ranges::min(exports).string();
}

} // namespace primtune
