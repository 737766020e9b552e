#include "primitives/kernel_hash.hpp"

#include "primitives/registry.hpp"

#include <algorithm>
#include <mutex>

namespace primtune {

FileTree sources_of(const Primitive& primitive) {
  FileTree sources = kernel_sources(primitive.description().family == Family::cub ? Vendor::nvidia : Vendor::amd);
  std::erase_if(sources, [&](const auto& file) {
    const auto names_it = [&](const Primitive* any) {
      return matches_any_glob(any->description().sources, file.first);
    };
    return !names_it(&primitive) && std::ranges::any_of(registered_primitives(), names_it);
  });
  return sources;
}

const std::string& kernel_hash(const Primitive& primitive) {
  static std::mutex mutex;
  static std::map<const Primitive*, std::string> hashes;
  const std::scoped_lock lock(mutex);
  std::string& hash = hashes[&primitive];
  if (hash.empty()) {
    hash = hash_sources(sources_of(primitive));
  }
  return hash;
}

} // namespace primtune
