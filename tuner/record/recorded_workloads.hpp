// A profile as a workload file.
#pragma once

#include "record/profile.hpp"

namespace primtune {

struct RecordedWorkloads {
  std::size_t count = 0; // with none, `primtune --workloads` would refuse the file
  std::string text;
  FileTree key_files; // which belong beside it
};

// The names of the files of keys begin with `stem`.
RecordedWorkloads workloads_of(const Profile& profile, const std::string& stem);

} // namespace primtune
