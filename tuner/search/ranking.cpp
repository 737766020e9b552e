#include "search/ranking.hpp"

#include <cmath>

namespace primtune {

double merit_of(const Estimate& estimate, Stage stage, double max_regression, bool gains_at_a_cost) {
  constexpr double cost_of_failing = 0.02;
  // Where gains come at a cost, the leaders would crowd into an allowance, and then all fail their race.
  const double allowance = stage == Stage::race || gains_at_a_cost ? 0 : screening_allowance;
  const double excess = estimate.slowdown - max_regression - allowance;
  if (excess <= 0) {
    return std::log(estimate.score);
  }
  const double gain = std::log(estimate.score);
  const double steepness = 1 + (gains_at_a_cost ? 10 * std::max(0.0, gain) : 0);
  return gain - (steepness * (stage == Stage::race ? cost_of_failing + (2 * excess) : excess));
}

std::vector<Estimate> best_first(std::vector<Estimate> estimates, Stage stage, double max_regression) {
  std::erase_if(estimates, [](const Estimate& estimate) { return !estimate.works; });
  std::ranges::stable_sort(estimates, std::greater(),
                           [&](const Estimate& estimate) { return merit_of(estimate, stage, max_regression); });
  return estimates;
}

bool has_open_runtime_axes(const Space& space) { return space.size() > space.size_without(Axis::Role::runtime); }

bool is_promising(const Estimate& estimate, double max_regression) {
  return estimate.works && estimate.score > 1.003 &&
         estimate.slowdown <= std::max(max_regression, default_max_regression) * 1.3;
}

} // namespace primtune
