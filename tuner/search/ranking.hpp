#pragma once

#include "search/strategy.hpp"

namespace primtune {

inline constexpr std::size_t race_size = 8;

// The `count` best that work, best first. A policy that loses in some cell ranks lower the more it loses.
std::vector<Estimate> best_of(std::vector<Estimate> estimates, std::size_t count, double max_regression);

std::vector<Policy> policies_of(const std::vector<Estimate>& estimates);

// Measures the best of `screened` again and for longer, since the best of many brief measurements are partly lucky.
std::vector<Estimate> race(const std::vector<Estimate>& screened, Landscape& landscape, double max_regression);

bool has_open_runtime_axes(const Space& space);

} // namespace primtune
