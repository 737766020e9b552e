#pragma once

#include "pipeline/workload_tuner.hpp"

namespace primtune {

struct FinalsPace {
  bool builds_all_ranks_at_once = false; // in case the lower ones are needed
  std::function<bool()> after_each_rank; // false ends the finals
};

// Confirms the tuners' finalists, rank by rank, and records the verdicts in their standings. A form takes the first
// finalist that beats stock, and a later one only if that raced clearly better than the row has turned out.
// A retune asks that of its first finalist too.
// A form that already had a row keeps it, unless the finalist also wins a duel with it.
void hold_finals(Session& session, const std::vector<std::unique_ptr<WorkloadTuner>>& tuners, const Lineup& stock,
                 const FinalsPace& pace);

} // namespace primtune
