#pragma once

#include "model/cell.hpp"
#include "workloads/loose_json.hpp"

namespace primtune {

// From a workload's "sizes", "runs" and "only_these_sizes".
CellPlan read_cells(const std::map<std::string, Node>& entry, CellKind kind);

} // namespace primtune
