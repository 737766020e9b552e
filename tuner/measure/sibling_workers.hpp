#pragma once

#include "base/files/files.hpp"

namespace primtune {

// `listing` has an entry for each process, named by its id, and this worker is one of them. The workers of the run's
// other GPUs are not counted, except in a container, where the ids are the host's and tell nothing.
int count_processes_outside_this_run(const fs::path& listing);

} // namespace primtune
