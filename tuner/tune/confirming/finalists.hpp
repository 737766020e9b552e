#pragma once

#include "tune/confirming/shipped_build.hpp"
#include "tune/workload_tuner.hpp"

namespace primtune {

struct ConfirmingPace {
  bool builds_all_ranks_at_once = false; // in case the lower ones are needed
  std::function<bool()> after_each_rank; // false leaves the lower ones out
};

// Confirms the tuners' finalists, rank by rank, and records the decisions with their forms. A form takes the first
// finalist that beats stock, and a later one only if that raced clearly better than the row has turned out.
// A retune asks that of its first finalist too. A form that already had a row keeps it, unless the finalist beats that.
void confirm_finalists(Builder& builder, const WorkloadTuners& tuners, const ShippedBuild& stock,
                       const ConfirmingPace& pace);

// One build of what `choices` gives for each tuner.
ShippedBuild build_of(Builder& builder, const WorkloadTuners& tuners,
                      const std::function<std::vector<Choice>(WorkloadTuner&)>& choices);

} // namespace primtune
