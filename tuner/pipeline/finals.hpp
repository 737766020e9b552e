#pragma once

#include "pipeline/workload_tuner.hpp"

namespace primtune {

// Confirms the tuners' finalists, rank by rank, and records the verdicts in their standings. A form takes the first
// finalist that beats stock, and a later one only if nvcc's build of the first fell well short of that one's race.
// A form that already had a row keeps it, unless the finalist also wins a duel with it.
void hold_finals(Session& session, const std::vector<std::unique_ptr<WorkloadTuner>>& tuners, const Lineup& stock);

} // namespace primtune
