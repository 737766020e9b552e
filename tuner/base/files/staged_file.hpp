// Replacing a file in one step, so that neither a reader nor a failure ever leaves half of it.
#pragma once

#include "base/files/files.hpp"

namespace primtune {

// A file written aside, which takes the place of `path` only on commit(). It gets the owner, group and permissions of
// the file that it replaces, as far as this process may give them, and is never open to more users than that was.
class StagedFile : NotCopied {
public:
  // `on_disk` waits for the contents to get there, so that not even a loss of power leaves half of them.
  enum class Written { in_memory, on_disk };

  StagedFile(fs::path path, std::string_view contents, Written written = Written::in_memory);
  ~StagedFile();

  void commit();

private:
  fs::path path_;
  fs::path aside_;
  std::optional<Descriptor> lock_; // It tells other processes that the writer is alive.
};

// Removes the staged files that killed processes left in `directory`, whichever files they were meant to replace.
void remove_abandoned_staged_files(const fs::path& directory);

} // namespace primtune
