#include "jit/cache.hpp"

#include "base/hash.hpp"
#include "base/process.hpp"

#include <fmt/format.h>

#include <sstream>

namespace primtune {
namespace {

std::string digest_of_file(const fs::path& path) { return Hash().add(read_file_if_present(path).value_or("")).hex(); }

} // namespace

std::string BinaryCache::key(const CompileRequest& request, const std::string& toolchain) {
  Hash hash;
  hash.add(toolchain).add(std::to_string(static_cast<int>(request.product))).add(request.source);
  for (const std::string& option : request.options) {
    hash.add(option);
  }
  for (const auto& [name, contents] : request.headers) {
    hash.add(name).add(contents);
  }
  return hash.hex();
}

std::optional<Build> BinaryCache::find(const std::string& key) const {
  Build build{.was_cached = true};
  std::istringstream note(read_file_if_present(directory_ / (key + ".txt")).value_or(""));
  std::string digest;
  note >> digest >> build.resources.registers >> build.resources.shared_bytes >> build.resources.spill_bytes >>
      build.seconds;
  build.path = directory_ / (digest + ".bin");
  if (!note || digest != digest_of_file(build.path)) {
    return std::nullopt;
  }
  return build;
}

Build BinaryCache::insert(const std::string& key, const std::string& binary, const Resources& resources,
                          double seconds) const {
  const std::string digest = Hash().add(binary).hex();
  Build build{.path = directory_ / (digest + ".bin"), .resources = resources, .seconds = seconds};
  if (digest_of_file(build.path) != digest) {
    write_file(build.path, binary);
  }
  write_file(directory_ / (key + ".txt"), fmt::format("{} {} {} {} {:.1f}\n", digest, resources.registers,
                                                      resources.shared_bytes, resources.spill_bytes, seconds));
  return build;
}

fs::path default_cache_directory() {
  if (const auto cache = environment_variable("XDG_CACHE_HOME")) {
    return fs::path(*cache) / "primtune";
  }
  return fs::path(environment_variable("HOME").value_or(".")) / ".cache/primtune";
}

} // namespace primtune
