// On which versions of CCCL the rows were confirmed, and which version stands in for one where they were not.
#pragma once

#include "codegen/rows.hpp"

#include <set>

namespace primtune {

// The versions on which each architecture was measured.
using Coverage = std::map<Arch, std::set<int>>;

// Each slot on a measured version that has no decision though it has a row on others, with the nearest of those.
// rocPRIM's rows are never lent: its versions differ too much.
using Gaps = std::map<Slot, int>;

Coverage coverage_of(const Choices& choices);
Gaps find_gaps(const Choices& choices);

// The newest of `confirmed` that is no newer than `series`, or else the oldest. There is at least one.
int nearest_series(const std::set<int>& confirmed, int series);

} // namespace primtune
