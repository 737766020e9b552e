// `primtune optimize`: tunes a program's hot calls where they are made.
#pragma once

#include "optimize/confirming.hpp"
#include "optimize/survey.hpp"

namespace primtune {

struct OptimizedCall {
  HotCall hot;
  std::optional<Decision> decision; // on the row that the headers hold, or else this card's own
  std::string reason;               // why it has no row
};

struct Optimized {
  std::vector<OptimizedCall> calls;
  std::vector<LeftCall> left;
  std::optional<ProgramTimes> times; // unless no call has a row
};

// It stores its decisions, and leaves the program built with them. It leaves the headers as they were.
Optimized optimize_program(const OptimizeSettings& settings, Store& store);

} // namespace primtune
