// Reading results that came from elsewhere. Nothing in them is trusted.
#pragma once

#include "model/records.hpp"

namespace primtune {

// An export, an index of summaries or a database, with every field checked.
std::vector<Results> read_results(const fs::path& path);

// The decisions in exports and databases, oldest first. Their names and policies are checked; their free text must
// go through printable().
Decisions read_decisions(const std::vector<fs::path>& paths);

// Throws an Error that names `source` unless the decision could have come from primtune.
void validate(const Provenance& provenance, const Decision& decision, const fs::path& source);

} // namespace primtune
