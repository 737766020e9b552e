#pragma once

#include "search/strategy.hpp"

namespace primtune {

// The worst of a screening's cells looks about this much worse than it is.
inline constexpr double screening_allowance = 0.015;

// The logarithm of the score, less a penalty for a loss in some cell. A penalty and not a bar: a brief measurement is
// noisy, and another delay may cure the loss.
// Where gains come at a cost it grows with the gain, or policies that can never be rows would lead.
double merit_of(const Estimate& estimate, Stage stage, double max_regression, bool gains_at_a_cost = false);

// Those that work, by their merit at this stage.
std::vector<Estimate> best_first(std::vector<Estimate> estimates, Stage stage, double max_regression);

bool has_open_runtime_axes(const Space& space);

} // namespace primtune
