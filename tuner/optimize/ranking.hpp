// From the trials' times to the row that is worth confirming.
#pragma once

#include "optimize/trials.hpp"
#include "search/crossovers.hpp"

namespace primtune {

// The sizes are the program's own, so a row may change its kernel at any of them.
inline ClassRules own_class_rules(double max_regression) {
  return {.max_regression = max_regression, .last_crossover = most_items};
}

// There is at least one candidate, and each has samples of as many cells, the smallest first.
Ranked rank_candidates(const Workload& workload, const std::map<Candidate, Samples>& timed, double max_regression);

} // namespace primtune
