#include "platforms/cuda/wheels.hpp"

#include "base/process.hpp"

namespace primtune {

std::vector<fs::path> listed_wheel_folders() {
  Strings folders = split(environment_variable(wheels_variable).value_or(""), ':');
  std::erase(folders, "");
  return mapped(folders, [](const std::string& folder) { return fs::absolute(folder); });
}

std::vector<std::vector<fs::path>> wheel_prefixes(const std::vector<fs::path>& folders) {
  std::map<std::int64_t, std::vector<fs::path>, std::greater<>> by_major;
  for (const fs::path& folder : folders) {
    for (const fs::path& prefix : entries_of(folder)) {
      const std::string name = prefix.filename();
      if (name.starts_with("cuda_")) {
        by_major[12].push_back(prefix);
      } else if (const auto major = name.starts_with("cu") ? parse_integer(name.substr(2)) : std::nullopt) {
        by_major[*major].push_back(prefix);
      }
    }
  }
  return mapped(by_major, [](const auto& entry) { return entry.second; });
}

} // namespace primtune
