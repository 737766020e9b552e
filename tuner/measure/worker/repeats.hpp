// The check that a kernel gives the same bits on every run, on inputs whose sums round.
#pragma once

#include "measure/worker/workspace.hpp"

namespace primtune {

// The first case in which a size class that promises to repeat does not.
std::optional<std::string> find_varying_output(Workspace& workspace, const Job& job);

// The sizes and shapes on which the job's challenger must repeat.
std::vector<Cell> repeated_inputs(const Job& job);

} // namespace primtune
