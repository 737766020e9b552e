// Tries each hot call's candidates inside the program, and ranks them.
#pragma once

#include "optimize/builds.hpp"

namespace primtune {

struct Ranked {
  Row row;                // the best that the trials allow; empty if no candidate was timed
  Samples samples;        // of that row against stock
  std::string reason;     // why it is not worth confirming, if it is not
  bool was_tried = false; // or else the reason may pass, and nothing is decided
};

// One for each call. Every result is stored as it comes, and one that is stored already is not measured again.
std::vector<Ranked> run_trials(const OptimizeSettings& settings, const std::vector<HotCall>& calls,
                               ProgramBuilds& builds, Store& store);

} // namespace primtune
