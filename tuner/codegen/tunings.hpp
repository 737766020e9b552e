// The data of the headers, which reads the same on every platform.
#pragma once

#include "select/coverage.hpp"

namespace primtune {

// sm90 or gfx90a.
std::string identifier_of(Arch arch);

std::string tuning_template(Arch arch);

// What the rows of one architecture are rendered from.
struct ArchRows {
  Arch arch;
  std::string version_macro; // holds the library version whose rows a build takes
  std::string build_macro;   // and this, the version that it has
  const std::set<int>& confirmed;
  const Choices& rows;
  const Gaps& gaps;
};

// One architecture's template for the operation and the kind of build of `kind`, with a specialisation for each row.
// Without an operation, it is the template of the rows that are a program's own.
std::string render_tunings(const Workload& kind, const ArchRows& from);

// Text that a consumer's binary holds exactly when one of its calls was compiled with this row.
std::string row_signature(Arch arch, const Workload& workload, const Row& row);

std::string digest_of(const Choices& rows);

} // namespace primtune
