// On which versions of the library the rows were confirmed, and which version stands in for one where they were not.
#pragma once

#include "select/choices.hpp"

namespace primtune {

// The versions on which each architecture was measured.
using Coverage = std::map<Arch, std::set<int>>;

// Each call on a measured version that has no decision though it has a row on others, with the nearest of those.
// There are none on a platform that has no macro to borrow rows.
using Gaps = std::map<RowKey, int>;

Coverage coverage_of(const Choices& choices);
Gaps find_gaps(const Choices& choices);

// The newest of `confirmed` that is no newer than `series`, or else the oldest. There is at least one.
int nearest_series(const std::set<int>& confirmed, int series);

} // namespace primtune
