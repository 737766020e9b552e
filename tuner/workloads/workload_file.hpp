#pragma once

#include "model/call.hpp"

namespace primtune {

struct WorkloadFile {
  std::vector<Workload> workloads; // those with users' types still lack complete_user_types()
  std::size_t skipped = 0;         // entries that `primtune inspect` could not make workloads of
};

// `name` is a path, or a preset: standard or pytorch. An Error names the file, the place and the cause.
WorkloadFile read_workload_file(const std::string& name, Family family);

// Paths in `text` are relative to `directory`.
WorkloadFile parse_workload_file(std::string_view text, const fs::path& directory, Family family);

} // namespace primtune
