// Sharing a file system with other processes, any of which may be killed.
#pragma once

#include "base/files/files.hpp"

#include <chrono>

namespace primtune {

// Its name, if `path` is on a file system that several machines may share, and whose locks may not reach them all.
std::optional<std::string> network_file_system(const fs::path& path);

// An exclusive lock on a file or directory. It ends with its process, however that ends.
class FileLock {
public:
  enum class Wait { no, yes };

  FileLock(const fs::path& path, Wait wait);

  // False if another has it, or if `path` is absent or cannot be locked.
  [[nodiscard]] bool is_held() const { return is_held_; }

private:
  Descriptor file_;
  bool is_held_ = false;
};

// Longer than a live process leaves its work in progress untouched.
inline constexpr std::chrono::hours abandoned_after{24};

bool is_older_than(const fs::path& path, std::chrono::hours age);

// A temporary directory that may grow large. If its process is killed, the next one made in `parent` removes it.
class RunDirectory {
public:
  explicit RunDirectory(const fs::path& parent = fs::temp_directory_path());

  [[nodiscard]] const fs::path& path() const { return directory_.path(); }

private:
  std::optional<FileLock> lock_; // which outlasts the directory
  TemporaryDirectory directory_;
};

} // namespace primtune
