#pragma once

#include "jit/compiler.hpp"

#include <optional>

namespace primtune {

// A compile's outcome. The binary is a file, which is how it reaches the measuring worker.
struct Build {
  Outcome outcome = Outcome::measured; // here, that it compiled
  std::string log;
  fs::path path;
  Resources resources;
  double seconds = 0; // that it took, whenever it was made
  bool was_cached = false;

  [[nodiscard]] bool succeeded() const { return outcome == Outcome::measured; }
};

// Binaries on disk, by a digest of all that went into them. Failures are not kept: their cause may pass.
class BinaryCache {
public:
  explicit BinaryCache(fs::path directory) : directory_(std::move(directory)) {}

  // `toolchain` stands for the compiler and the contents of the include roots.
  static std::string key(const CompileRequest& request, const std::string& toolchain);

  // An entry that is damaged counts as absent.
  [[nodiscard]] std::optional<Build> find(const std::string& key) const;
  // Entries with the same binary share one file.
  [[nodiscard]] Build insert(const std::string& key, const std::string& binary, const Resources& resources,
                             double seconds) const;

private:
  fs::path directory_;
};

// $XDG_CACHE_HOME/primtune, or its default.
fs::path default_cache_directory();

} // namespace primtune
