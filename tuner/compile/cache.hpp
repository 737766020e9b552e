#pragma once

#include "base/files/file_system.hpp"
#include "compile/compiler.hpp"
#include "model/records.hpp"

#include <mutex>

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

// $PRIMTUNE_CACHE_LIMIT in bytes, or its default.
std::uint64_t cache_limit();

// Binaries on disk, by a digest of all that went into them. Failures are not kept: their cause may pass.
// Any number of threads and processes may use it. A Build's file lasts as long as this object, whoever trims the cache.
class BinaryCache : NotCopied {
public:
  explicit BinaryCache(fs::path directory, std::uint64_t limit = cache_limit());
  ~BinaryCache();

  // `toolchain` stands for the compiler and the contents of the include roots.
  static std::string key(const CompileRequest& request, const std::string& toolchain);

  // An entry that is damaged counts as absent.
  [[nodiscard]] std::optional<Build> find(const std::string& key) const;
  // Entries with the same binary share one file.
  [[nodiscard]] Build insert(const std::string& key, const std::string& binary, const Resources& resources,
                             double seconds) const;

private:
  // A name for a file of the cache that only this object removes.
  [[nodiscard]] fs::path own_name(const std::string& name) const;
  [[nodiscard]] std::optional<fs::path> hold(const std::string& digest) const;
  void trim_if_due(std::uint64_t bytes_added) const;
  // Removes what was used longest ago, until the rest is within the limit.
  void trim() const;

  fs::path directory_;
  std::uint64_t limit_;
  mutable std::mutex mutex_;
  mutable std::optional<RunDirectory> held_;
  mutable std::uint64_t bytes_until_trim_ = 0;
};

// $XDG_CACHE_HOME/primtune, or its default.
fs::path default_cache_directory();

} // namespace primtune
