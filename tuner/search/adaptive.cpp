// Each round builds the policies that a surrogate thinks may be the best, and then sweeps the run-time axes of the
// leading builds, which costs no compiling.
#include "search/moves.hpp"
#include "search/ranking.hpp"
#include "search/surrogate.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace primtune {
namespace {

// The usual course. Further rounds are like the last.
constexpr std::array<std::size_t, 3> builds_by_round{13, 11, 10};
constexpr std::size_t settings_per_sweep = 7;
constexpr std::size_t sweeps_per_round = 2;
constexpr std::size_t entrants_per_heat = 3;
constexpr std::size_t max_heats = 3;

class AdaptiveSearch final : public Search {
public:
  AdaptiveSearch(const SearchProblem& problem, Landscape& landscape)
      : problem_(problem), space_(problem.space), landscape_(landscape), moves_(problem, landscape),
        stage_(screening_stage(space_)), suggested_(problem.hints) {
    suggested_.push_back(moves_.with_likely_settings(space_.clamp(problem.stock)));
  }

  bool run_round() override {
    const std::size_t before = tried_.size() + raced_.size();
    if (rounds_ >= 2) {
      // A race watches more sizes, and may show that the leaders lose at one while there is still time to move on.
      run_heat();
    }
    build();
    for (std::size_t i = 0; i < sweeps_per_round; ++i) {
      sweep();
    }
    ++rounds_;
    return tried_.size() + raced_.size() > before;
  }

  [[nodiscard]] bool has_run_its_course() const override { return rounds_ >= builds_by_round.size(); }

  [[nodiscard]] std::vector<Policy> leaders() const override { return best_builds(1); }

  void suggest(const std::vector<Policy>& policies) override {
    std::ranges::copy(policies, std::back_inserter(suggested_));
  }

  std::vector<Estimate> race() override {
    run_heat();
    for (std::size_t heat = 1; heat < max_heats && !has_clear_winner(); ++heat) {
      run_heat();
    }
    std::vector<Estimate> in_order;
    for (const Policy& policy : ranked()) {
      std::ranges::copy_if(raced_, std::back_inserter(in_order),
                           [&](const Estimate& raced) { return raced.policy == policy; });
    }
    std::ranges::stable_partition(in_order,
                                  [&](const Estimate& raced) { return raced.slowdown <= problem_.max_regression; });
    return in_order;
  }

private:
  void build() {
    std::vector<Policy> chosen;
    for (const Policy& policy : std::exchange(suggested_, {})) {
      if (const Policy inside = space_.clamp(policy); !tried_.contains(inside) && landscape_.prior(inside) > 0) {
        chosen.push_back(inside);
      }
    }
    if (rounds_ + 1 == builds_by_round.size()) {
      try_the_untried(chosen);
    }
    std::set<Policy> builds = built_;
    std::ranges::for_each(chosen, [&](const Policy& policy) { builds.insert(landscape_.built_as(policy)); });
    std::vector<Policy> candidates = build_candidates();
    std::erase_if(candidates, [&](const Policy& policy) {
      return builds.contains(landscape_.built_as(policy)) || landscape_.prior(policy) == 0;
    });
    const std::size_t wanted = builds_by_round.at(std::min(rounds_, builds_by_round.size() - 1));
    const auto share_a_build = [&](const Policy& first, const Policy& second) {
      return landscape_.built_as(first) == landscape_.built_as(second);
    };
    const std::size_t count = wanted - std::min(wanted / 2, builds.size() - built_.size());
    std::ranges::copy(surrogate().choose(candidates, {count, 1.5, jitter(), share_a_build}),
                      std::back_inserter(chosen));
    screen(chosen);
  }

  [[nodiscard]] std::vector<Policy> build_candidates() const {
    const std::vector<Policy> parents = best_builds(4);
    std::set<Policy> candidates;
    for (const Policy& policy : moves_.promising(200 + built_.size())) {
      candidates.insert(policy);
      if (!parents.empty()) {
        // What helped the leader may help another shape.
        const Policy detailed = moves_.with_axes_of(policy, parents.front(), Axis::Role::detail);
        candidates.insert(moves_.with_axes_of(detailed, parents.front(), Axis::Role::runtime));
      }
    }
    for (const Policy& parent : parents) {
      std::ranges::copy(moves_.neighbours(parent), std::inserter(candidates, candidates.end()));
    }
    return {candidates.begin(), candidates.end()};
  }

  // However little the prior expects of an axis, or of a kind of run-time setting, it gets one try on the leader.
  void try_the_untried(std::vector<Policy>& chosen) {
    for (const Policy& leader : best_builds(1)) {
      std::vector<Policy> near = moves_.neighbours(leader);
      std::ranges::copy(moves_.settings_of(leader), std::back_inserter(near));
      std::erase_if(near, [&](const Policy& policy) { return landscape_.prior(policy) == 0; });
      std::ranges::stable_sort(near, std::greater(), [&](const Policy& policy) { return landscape_.prior(policy); });
      for (std::size_t i = 0; i < space_.axes.size(); ++i) {
        std::set<int> values;
        std::ranges::for_each(tried_, [&](const Policy& policy) { values.insert(policy[i]); });
        const bool wants_all = space_.axes[i].role == Axis::Role::runtime && !space_.axes[i].is_numeric();
        for (const Policy& policy : near) {
          if ((wants_all || values.size() == 1) && values.insert(policy[i]).second) {
            chosen.push_back(policy);
          }
        }
      }
    }
  }

  void sweep() {
    std::vector<Policy> candidates;
    for (const Policy& leader : best_builds(5)) {
      std::ranges::copy_if(moves_.settings_of(leader), std::back_inserter(candidates), [&](const Policy& policy) {
        return !tried_.contains(policy) && landscape_.built_as(policy) == landscape_.built_as(leader);
      });
    }
    screen(surrogate().choose(candidates, {settings_per_sweep, 2, jitter(), std::equal_to()}));
  }

  void screen(std::vector<Policy> policies) {
    std::erase_if(policies, [&](const Policy& policy) { return !tried_.insert(policy).second; });
    for (const Estimate& estimate : landscape_.measure(policies, stage_)) {
      built_.insert(landscape_.built_as(estimate.policy));
      observe(estimate, stage_);
    }
  }

  // One setting of a build at a time, since its settings mostly fail or pass together.
  void run_heat() {
    std::vector<Policy> unraced = ranked();
    std::erase_if(unraced, [&](const Policy& policy) { return was_raced(policy); });
    for (const Estimate& estimate : landscape_.measure(first_of_each_build(unraced, entrants_per_heat), Stage::race)) {
      raced_.push_back(estimate);
      observe(estimate, Stage::race);
    }
  }

  // Whether a policy that passed its race is expected to beat all those that have not been raced.
  [[nodiscard]] bool has_clear_winner() const {
    for (const Policy& policy : ranked()) {
      const auto raced = std::ranges::find(raced_, policy, &Estimate::policy);
      if (raced == raced_.end() || raced->slowdown <= problem_.max_regression) {
        return raced != raced_.end();
      }
    }
    return true;
  }

  // A failure says nothing of the speed of its neighbours: the best tile is often the largest that fits.
  void observe(const Estimate& estimate, Stage stage) {
    if (estimate.works) {
      observations_.push_back(
          {estimate.policy, merit_of(estimate, stage, problem_.max_regression), stage == Stage::race});
      working_.insert(estimate.policy);
    } else {
      working_.erase(estimate.policy);
    }
  }

  [[nodiscard]] bool was_raced(const Policy& policy) const {
    return std::ranges::find(raced_, policy, &Estimate::policy) != raced_.end();
  }

  // The policies that worked, by the merit expected of them, which is less lucky than the one measured.
  [[nodiscard]] std::vector<Policy> ranked() const {
    std::vector<Policy> policies(working_.begin(), working_.end());
    const std::vector<double> merits = surrogate().expect(policies);
    std::multimap<double, Policy, std::greater<>> by_merit;
    for (std::size_t i = 0; i < policies.size(); ++i) {
      by_merit.emplace(merits[i], policies[i]);
    }
    std::ranges::transform(by_merit, policies.begin(), [](const auto& entry) { return entry.second; });
    return policies;
  }

  [[nodiscard]] std::vector<Policy> first_of_each_build(const std::vector<Policy>& policies, std::size_t count) const {
    std::vector<Policy> firsts;
    std::set<Policy> builds;
    for (const Policy& policy : policies) {
      if (firsts.size() < count && builds.insert(landscape_.built_as(policy)).second) {
        firsts.push_back(policy);
      }
    }
    return firsts;
  }

  [[nodiscard]] std::vector<Policy> best_builds(std::size_t count) const {
    return first_of_each_build(ranked(), count);
  }

  [[nodiscard]] Surrogate surrogate() const { return {space_, landscape_, observations_}; }

  // The seed decides between candidates that are about as good.
  std::function<double()> jitter() {
    return [this] { return 0.004 * moves_.draw(); };
  }

  const SearchProblem& problem_;
  const Space& space_;
  Landscape& landscape_;
  Moves moves_;
  Stage stage_;
  std::vector<Policy> suggested_;
  std::size_t rounds_ = 0;
  std::vector<Observation> observations_;
  std::vector<Estimate> raced_;
  std::set<Policy> tried_;
  std::set<Policy> working_;
  std::set<Policy> built_;
};

} // namespace

std::unique_ptr<Search> make_adaptive_search(const SearchProblem& problem, Landscape& landscape) {
  return std::make_unique<AdaptiveSearch>(problem, landscape);
}

double adaptive_search_cost(const Space& space) {
  const std::size_t settings = has_open_runtime_axes(space) ? sweeps_per_round * settings_per_sweep : 0;
  std::size_t screens = space.axes.size();
  for (const std::size_t builds : builds_by_round) {
    screens += builds + settings;
  }
  return std::min(static_cast<double>(screens), space.size()) + ((1 + max_heats) * entrants_per_heat);
}

} // namespace primtune
