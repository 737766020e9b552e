// Finds the calls that are worth tuning, in a build that has no candidates yet.
#pragma once

#include "optimize/builds.hpp"

namespace primtune {

// A call that takes much of the time, but that `optimize` cannot tune.
struct LeftCall {
  std::string title;
  double share = 0;
  std::string reason;
};

struct Survey {
  std::vector<HotCall> hot; // those that take longest come first
  std::vector<LeftCall> left;
};

Survey survey_program(const OptimizeSettings& settings, ProgramBuilds& builds);

} // namespace primtune
