// Times the winners as they will ship, on the program's real outputs, in runs with and without them.
#pragma once

#include "optimize/builds.hpp"

namespace primtune {

struct HotCallRow {
  const HotCall* hot = nullptr;
  Row row;
};

struct Confirmed {
  Samples against_stock;      // empty if the program did not make the call in enough of the runs
  Samples against_other_rows; // empty unless the call would otherwise take a row
};

// All GPU time, as the median of some runs: with stock in the place of the program's own rows, and with them.
struct ProgramTimes {
  double stock_ns = 0;
  double tuned_ns = 0;
};

struct ConfirmingRuns {
  std::vector<Confirmed> calls; // one for each finalist
  ProgramTimes times;
};

ConfirmingRuns confirm_in_program(const OptimizeSettings& settings, const std::vector<HotCallRow>& finalists,
                                  ProgramBuilds& builds);

// For the program as it was last built.
ProgramTimes time_program(const OptimizeSettings& settings);

} // namespace primtune
