#pragma once

#include "cli/command.hpp"

namespace primtune {

// Throws what `tune` would for its options and the files that they name. This machine may lack the GPU and the toolkit
// that the run will have, as a cluster's login node does. `tasks_for` gives the tasks for a library, or throws.
void check_without_gpu(const Arguments& arguments, const std::function<std::vector<Task>(Family)>& tasks_for);

} // namespace primtune
