#include "compile/toolchain.hpp"

#include "base/hash.hpp"

#include <set>

namespace primtune {

std::string hash_headers(const fs::path& include, const Strings& libraries) {
  std::set<std::string> names;
  for (const std::string& library : libraries) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(include / library, absent)) {
      if (entry.is_regular_file()) {
        names.insert(entry.path().lexically_relative(include).string());
      }
    }
  }
  Hash hash;
  for (const std::string& name : names) {
    hash.add(name).add(read_file(include / name));
  }
  return hash.short_hex();
}

Finding examine(const std::string& what, const std::function<std::string()>& look) {
  try {
    return {what, true, look()};
  } catch (const Error& error) {
    if (error.status() != ExitStatus::missing_environment) {
      throw;
    }
    return {what, false, error.what()};
  }
}

} // namespace primtune
