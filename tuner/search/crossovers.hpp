// From candidates that were each timed against stock at many sizes, to the size classes that make the most of them.
#pragma once

#include "model/row.hpp"
#include "search/comparison.hpp"

namespace primtune {

struct TimedCandidate {
  Candidate candidate;
  Comparison comparison;
};

struct ClassRules {
  double max_regression = default_max_regression;
  double share_of_limit = 1;        // less than 1 keeps clear of it
  std::uint64_t last_crossover = 0; // in items
  RunTimeValue by = item_count();
  std::size_t most_kernels = 3; // other than stock's
};

struct ScoredClasses {
  std::vector<SizeClass> classes;
  double score = 1; // as the timings give it
};

// Stock is always a choice. A class starts at a value that all were timed at, and its candidate is over the limit in no
// cell from there to the start of the next, that one included.
ScoredClasses choose_classes(const std::vector<TimedCandidate>& candidates, const ClassRules& rules);

// For one candidate with stock below it: the value from which it gains the most, and is too slow in no cell. It is 0
// if the candidate is best from the start, or if no crossover would save it.
std::uint64_t choose_crossover(const Comparison& comparison, const ClassRules& rules);

// The row that `samples` timed, with stock in the ranges where it is too slow. It is unchanged if no range of it
// would be left.
Row with_stock_where_slow(const Row& row, const Samples& samples, const ClassRules& rules);

// The samples with the baseline on both sides wherever the row runs stock.
Samples with_stock_as_in(const Row& row, const RunTimeValue& by, Samples samples);

} // namespace primtune
