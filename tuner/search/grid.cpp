// Measures every policy, the most promising builds first, so that a budget may cut it short.
#include "search/ranking.hpp"

#include <algorithm>
#include <map>

namespace primtune {
namespace {

constexpr std::size_t grid_round_size = 1024;
constexpr std::size_t grid_race_size = 16;

class GridSearch final : public Search {
public:
  GridSearch(const SearchProblem& problem, Landscape& landscape) : problem_(problem), landscape_(landscape) {
    std::map<Policy, std::vector<Policy>> builds;
    problem.space.enumerate(
        problem.stock, [](const Axis& /*axis*/) { return true; },
        [&](const Policy& policy) {
          builds[landscape.built_as(policy)].push_back(policy);
          return true;
        });
    std::multimap<double, const std::vector<Policy>*, std::greater<>> by_promise;
    for (const auto& [build, policies] : builds) {
      by_promise.emplace(landscape.prior(build), &policies);
    }
    for (const auto& [promise, policies] : by_promise) {
      order_.insert(order_.end(), policies->begin(), policies->end());
    }
  }

  bool run_round() override {
    std::vector<Policy> round;
    while (round.size() < grid_round_size && next_ < order_.size()) {
      round.push_back(order_[next_++]);
    }
    const Stage stage = screening_stage(problem_.space);
    std::ranges::copy(landscape_.measure(round, stage), std::back_inserter(leaders_));
    leaders_ = best_first(leaders_, stage, problem_.max_regression);
    leaders_.resize(std::min(leaders_.size(), grid_race_size));
    return !round.empty();
  }

  [[nodiscard]] bool has_run_its_course() const override { return next_ == order_.size(); }

  std::vector<Estimate> race() override {
    std::vector<Policy> entrants;
    std::ranges::transform(leaders_, std::back_inserter(entrants), &Estimate::policy);
    return best_first(landscape_.measure(entrants, Stage::race), Stage::race, problem_.max_regression);
  }

private:
  const SearchProblem& problem_;
  Landscape& landscape_;
  std::vector<Policy> order_;
  std::size_t next_ = 0;
  std::vector<Estimate> leaders_;
};

} // namespace

std::unique_ptr<Search> make_grid_search(const SearchProblem& problem, Landscape& landscape) {
  return std::make_unique<GridSearch>(problem, landscape);
}

double grid_search_cost(const Space& space) { return space.size() + grid_race_size; }

} // namespace primtune
