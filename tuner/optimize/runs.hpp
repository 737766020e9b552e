// The two ways in which `primtune optimize` runs the program.
#pragma once

#include "optimize/hot_call.hpp"
#include "optimize/injected/protocol.hpp"

namespace primtune {

// Throws unless the program succeeded.
void require_success(const OptimizeSettings& settings, const ProgramEnd& end);

// Throws unless the program succeeded, and all of it was recorded.
Profile record_run(const OptimizeSettings& settings, const Environment& added = {}, const Strings& stock_kernels = {});

struct TrialListener {
  // Returns the candidates to try.
  std::function<std::vector<unsigned>(const injected::OfferedCall&)> on_offer;
  std::function<void(const injected::TrialNote&)> on_note;
};

// Runs a trial build. The listener hears only of calls with this stamp, and of messages whose fields are in range. The
// first Error that it throws, or that a bad message causes, is thrown once the program has ended.
ProgramEnd trial_run(const OptimizeSettings& settings, const std::string& stamp, const TrialListener& listener);

} // namespace primtune
