#pragma once

#include "model/inputs/input_kind.hpp"
#include "workloads/loose_json.hpp"

namespace primtune {

// Of an entry among the sizes or the shapes.
int weight_in(const std::map<std::string, Node>& entries);

// From a workload's "sizes", its shapes and "only_these_sizes".
CellPlan read_cells(const std::map<std::string, Node>& entry, const InputKind& kind);

} // namespace primtune
