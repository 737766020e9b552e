// From kernels that were each timed against stock at many sizes, to the size classes that make the most of them.
#pragma once

#include "model/size_classes.hpp"
#include "search/comparison.hpp"

namespace primtune {

struct TimedKernel {
  SizeClass kernel;
  Comparison comparison;
};

struct ClassRules {
  double max_regression = default_max_regression;
  double share_of_limit = 1; // less than 1 keeps clear of it
  std::uint64_t last_crossover = 0;
};

struct ScoredClasses {
  SizeClasses classes;
  double score = 1; // as the timings give it
};

// Stock is always a choice. A class starts at a size that all were timed at, and its kernel is over the limit in no
// cell from there to the start of the next, that one included.
ScoredClasses choose_classes(const std::vector<TimedKernel>& kernels, const ClassRules& rules);

} // namespace primtune
