#include "search/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace primtune {

std::vector<Estimate> best_of(std::vector<Estimate> estimates, std::size_t count, double max_regression) {
  std::erase_if(estimates, [](const Estimate& estimate) { return !estimate.works; });
  // A penalty and not a bar: a brief measurement is noisy, and another delay may cure the loss.
  std::ranges::stable_sort(estimates, std::greater(), [&](const Estimate& estimate) {
    return std::log(estimate.score) - (1.5 * std::max(0.0, estimate.slowdown - (0.8 * max_regression)));
  });
  estimates.resize(std::min(count, estimates.size()));
  return estimates;
}

std::vector<Policy> policies_of(const std::vector<Estimate>& estimates) {
  std::vector<Policy> policies;
  std::ranges::transform(estimates, std::back_inserter(policies), &Estimate::policy);
  return policies;
}

std::vector<Estimate> race(const std::vector<Estimate>& screened, Landscape& landscape, double max_regression) {
  const std::vector<Policy> entrants = policies_of(best_of(screened, race_size, max_regression));
  std::vector<Estimate> raced = best_of(landscape.measure(entrants, Stage::race), race_size, max_regression);
  std::ranges::stable_partition(raced, [&](const Estimate& estimate) { return estimate.slowdown <= max_regression; });
  return raced;
}

bool has_open_runtime_axes(const Space& space) { return space.size() > space.size_without(Axis::Role::runtime); }

bool is_promising(const Estimate& estimate, double max_regression) {
  return estimate.works && estimate.score > 1.003 &&
         estimate.slowdown <= std::max(max_regression, default_max_regression) * 1.3;
}

} // namespace primtune
