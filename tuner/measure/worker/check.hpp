#pragma once

#include "measure/worker/workspace.hpp"

namespace primtune {

// `quick` is one large case, for a binary that has passed them all and differs only in its run-time values.
enum class Thoroughness { quick, full };

// The first case in which the job's challenger differs from the reference, or writes where it must not.
std::optional<std::string> find_wrong_output(Workspace& workspace, const Job& job, Thoroughness thoroughness);

// The sizes and shapes on which a job's challenger must equal the reference.
std::vector<Cell> checked_inputs(const Job& job, Thoroughness thoroughness);

} // namespace primtune
