// Reading results that came from elsewhere. Nothing in them is trusted.
#pragma once

#include "db/store.hpp"

#include <set>

namespace primtune {

// An export or a database, with every field checked.
std::vector<Results> read_results(const fs::path& path);

// Exports and databases. Each database is opened once, since that checks the whole file.
class ResultsFiles {
public:
  explicit ResultsFiles(std::vector<fs::path> paths) : paths_(std::move(paths)) {}

  // Oldest first. Their names and policies are checked; their free text must go through printable().
  std::vector<Sourced<Decision>> decisions();
  std::vector<Sourced<Trial>> trials(const std::set<std::string>& workloads);

private:
  Store* database_at(const fs::path& path); // null for an export

  std::vector<fs::path> paths_;
  std::map<fs::path, Store> databases_;
};

std::vector<Sourced<Decision>> read_decisions(const std::vector<fs::path>& paths);

// Throws an Error that names `source` unless the decision could have come from primtune.
void validate(const Provenance& provenance, const Decision& decision, const fs::path& source);

} // namespace primtune
