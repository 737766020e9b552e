#pragma once

#include "measure/worker/workspace.hpp"

namespace primtune {

// A digest of what both sides launch in each of the job's cells. It is empty if the device cannot tell.
std::string digest_of_launches(Workspace& workspace, const Job& job);

} // namespace primtune
