#pragma once

#include "model/job.hpp"

#include <functional>

namespace primtune {

// Measures each call of the challenger's panel in a job of its own, on its own cells. A job without cells checks all.
Measurement measure_panel(const Job& job, const std::function<Measurement(const Job&)>& measure_one_call);

} // namespace primtune
