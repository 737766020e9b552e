#pragma once

#include "tune/confirming/shipped_build.hpp"
#include "tune/workload_tuner.hpp"

namespace primtune {

// Confirms the tuners' finalists, rank by rank, and records the decisions with their forms. A form takes the first
// finalist that beats stock, and a later one only if that raced clearly better than the row has turned out.
// A retune asks that of its first finalist too. A form that already had a row keeps it, unless the finalist beats that.
// `may_go_on` is asked before each lower rank, and is told whether that is built already.
void confirm_finalists(Builder& builder, const WorkloadTuners& tuners, const ShippedBuild& stock,
                       const std::function<bool(bool is_built)>& may_go_on);

// One build of what `choices` gives for each tuner.
ShippedBuild build_of(Builder& builder, const WorkloadTuners& tuners,
                      const std::function<std::vector<Choice>(WorkloadTuner&)>& choices);

} // namespace primtune
