#include "search/ranking.hpp"

#include <utility>

namespace primtune {

std::vector<Estimate> grid_search(const SearchProblem& problem, Landscape& landscape) {
  constexpr std::size_t batch_size = 4096;
  // With several settings of the run-time axes, one build of each shape serves them all.
  const Stage stage = has_open_runtime_axes(problem.space) ? Stage::sweep : Stage::screen;
  std::vector<Estimate> leaders;
  std::vector<Policy> batch;
  const auto measure_batch = [&] {
    const std::vector<Estimate> estimates = landscape.measure(std::exchange(batch, {}), stage);
    leaders.insert(leaders.end(), estimates.begin(), estimates.end());
    leaders = best_of(leaders, race_size, problem.max_regression);
  };
  problem.space.enumerate(
      problem.stock, [](const Axis& /*axis*/) { return true; },
      [&](const Policy& policy) {
        batch.push_back(policy);
        if (batch.size() == batch_size) {
          measure_batch();
        }
        return true;
      });
  measure_batch();
  return race(leaders, landscape, problem.max_regression);
}

double grid_search_cost(const Space& space) { return space.size() + race_size; }

} // namespace primtune
