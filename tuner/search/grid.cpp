// Measures every policy, the most promising builds first, so that a budget may cut it short.
#include "search/ranking.hpp"

#include <set>

namespace primtune {
namespace {

constexpr std::size_t grid_round_size = 1024;
constexpr std::size_t short_grid_round_size = 64;
constexpr std::size_t grid_race_size = 24;

class GridSearch final : public Search {
public:
  GridSearch(const SearchProblem& problem, Landscape& landscape) : problem_(problem), landscape_(landscape) {
    std::map<Policy, std::vector<Policy>> builds;
    problem.space.enumerate(
        Policy(problem.space.axes.size()), [](const Axis& /*axis*/) { return true; },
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
    while (round.size() < (problem_.wants_short_rounds ? short_grid_round_size : grid_round_size) &&
           next_ < order_.size()) {
      round.push_back(order_[next_++]);
    }
    // With several settings of the run-time axes, one build of each shape serves them all.
    const Stage stage = has_open_runtime_axes(problem_.space) ? Stage::sweep : Stage::screen;
    std::ranges::copy(landscape_.measure(round, stage), std::back_inserter(leaders_));
    leaders_ = best_first(leaders_, stage, problem_.max_regression);
    // A sweep's build can be faster than the real one, and must not fill the race with its settings.
    std::set<Policy> kinds;
    std::erase_if(leaders_, [&](const Estimate& leader) { return !kinds.insert(without_times(leader.policy)).second; });
    leaders_.resize(std::min(leaders_.size(), grid_race_size));
    return !round.empty();
  }

  [[nodiscard]] bool has_had_usual_rounds() const override { return next_ == order_.size(); }

  std::vector<Estimate> race() override {
    const std::vector<Policy> entrants = mapped(leaders_, &Estimate::policy);
    return best_first(landscape_.measure(entrants, Stage::race), Stage::race, problem_.max_regression);
  }

private:
  [[nodiscard]] Policy without_times(Policy policy) const {
    for (std::size_t i = 0; i < policy.size(); ++i) {
      const Axis& axis = problem_.space.axes[i];
      policy[i] = axis.role == Axis::Role::runtime && axis.is_numeric() ? 0 : policy[i];
    }
    return policy;
  }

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
