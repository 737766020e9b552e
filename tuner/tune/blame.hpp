// Telling a variant's own faults on the GPU from those of the machine, or of what it is timed against.
#pragma once

#include "tune/session.hpp"

namespace primtune {

// As measure_until_clear(), but a fault that comes back is the challenger's own. One that passes is measured again,
// and one that the baseline has by itself is an Error.
Measurement measure_challenger(Session& session, const Job& job, int doublings = 4);

} // namespace primtune
