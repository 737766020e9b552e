#pragma once

#include "measure/worker/check.hpp"

namespace primtune {

// The sizes and shapes on which a job's challenger must equal the reference.
std::vector<Cell> checked_inputs(const Job& job, Thoroughness thoroughness);

} // namespace primtune
