// Results that are small enough to ship: an index, and beside it a folder with a file for each workload.
#pragma once

#include "model/records.hpp"

namespace primtune {

// Its decisions have summaries for samples, and of the trials only the faults are there.
struct Summaries {
  std::string index;
  FileTree parts; // by their paths from the index's directory
};

Summaries write_summaries(const std::vector<Results>& results, const std::string& folder);

bool is_summary_index(const std::string& text);

// The files that an index lists, by their paths from its directory.
Strings summary_parts(const std::string& index, const fs::path& path);

// As read_export(), for the index that was read from `path`.
std::vector<Results> read_summaries(const std::string& index, const fs::path& path);

} // namespace primtune
