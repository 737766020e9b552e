#pragma once

#include "base/process.hpp"

namespace primtune {

// nvcc reads its source once for the host and then once for the device. This runs the steps that `nvcc --dryrun` lists,
// with those two passes at the same time. Nothing comes back unless all went well, and plain nvcc must then be run.
std::optional<Finished> run_passes_side_by_side(Strings nvcc_command, const fs::path& work);

} // namespace primtune
