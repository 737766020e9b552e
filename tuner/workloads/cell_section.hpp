#pragma once

#include "model/inputs/input_kind.hpp"
#include "workloads/loose_json.hpp"

namespace primtune {

// From a workload's "sizes", "runs" and "only_these_sizes".
CellPlan read_cells(const std::map<std::string, Node>& entry, const InputKind& kind);

} // namespace primtune
