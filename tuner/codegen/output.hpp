// Bringing an output directory up to date.
#pragma once

#include "codegen/manifest.hpp"

namespace primtune {

struct OutputPlan {
  fs::path directory;
  FileTree files;
  Strings stale_files;
  Choices before;
  Choices after;
  std::vector<RowKey> unknown_rows; // in the directory but not in the results, whether they stay or are pruned
  bool has_lost_manifest = false;   // The directory has headers, but nothing says which rows they hold.
};

// What the directory holds. Throws if its manifest is damaged, or is lost and `prune` is not given.
Manifest read_output_manifest(const fs::path& directory, bool prune);

// Rows that the database knows nothing about stay, unless `prune`.
OutputPlan plan_output(const fs::path& directory, Choices choices, bool prune);

// Every file is written aside before the first is replaced, and one that is unchanged is not touched. The caller holds
// a FileLock on the directory from before it plans, or else another writer's new rows could be lost.
void write_output(const OutputPlan& plan);

// What write_output() would change, as a unified diff. Empty if nothing.
std::string output_difference(const OutputPlan& plan);

// The rows that appear, change or go, as a Markdown table. Empty if none do.
std::string changed_rows_table(const OutputPlan& plan);

} // namespace primtune
