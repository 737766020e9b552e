// Reading results that came from elsewhere. Nothing in them is trusted.
#pragma once

#include "base/files.hpp"
#include "model/records.hpp"

namespace primtune {

// An export or a database, checked whole.
std::vector<Results> read_results(const fs::path& path);

// The decisions in exports and databases, oldest first, each checked.
std::vector<Sourced<Decision>> read_decisions(const std::vector<fs::path>& paths);

// Ties are broken by contents, so every reader agrees on which is the newest.
void sort_oldest_first(std::vector<Sourced<Decision>>& decisions);

// Throws an Error that names `source` unless the decision could have come from primtune.
void validate(const Provenance& provenance, const Decision& decision, const fs::path& source);

} // namespace primtune
