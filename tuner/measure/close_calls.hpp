#pragma once

#include "measure/bench.hpp"

namespace primtune {

// Measures a job, and then doubles the samples of the cells that are too near the regression limit to call, up to
// `doublings` times. That lets many sizes be watched with a few samples each.
Measurement measure_until_clear(Bench& bench, Job job, double max_regression, int doublings = 4);

} // namespace primtune
