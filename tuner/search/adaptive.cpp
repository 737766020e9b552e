// Each round screens the policies that a surrogate thinks may be the best, each built as it would ship. From the second
// on it also sweeps the run-time axes of the leaders, many settings to a build, and carries what it learns to the
// others.
#include "search/moves.hpp"
#include "search/ranking.hpp"
#include "search/surrogate.hpp"

#include <limits>
#include <numeric>
#include <set>
#include <utility>

namespace primtune {
namespace {

struct Course {
  std::vector<std::size_t> builds_by_round; // further rounds are like the last
  std::size_t sweeps_per_round;
  std::size_t builds_per_sweep;
  std::size_t max_heats;
  bool tries_every_axis; // in its last round

  [[nodiscard]] std::size_t screens() const { return std::reduce(builds_by_round.begin(), builds_by_round.end()); }
};

Course course_of(Depth depth) {
  if (depth == Depth::brief) {
    return {{6, 5}, 1, 1, 1, false};
  }
  if (depth == Depth::on_a_panel) {
    return {{7, 6}, 1, 1, 3, false};
  }
  if (depth == Depth::retune) {
    return {{6, 5}, 1, 1, 2, false}; // it only has to see whether the best has moved
  }
  return {depth == Depth::shared ? std::vector<std::size_t>{9, 8, 10} : std::vector<std::size_t>{12, 11, 10}, 2, 2, 4,
          true};
}

constexpr std::size_t settings_per_sweep = 7;
constexpr std::size_t entrants_per_heat = 3;

class AdaptiveSearch final : public Search {
public:
  AdaptiveSearch(const SearchProblem& problem, Landscape& landscape)
      : problem_(problem), space_(problem.space), landscape_(landscape), moves_(problem, landscape),
        suggested_(problem.hints) {
    suggested_.push_back(moves_.with_likely_settings(space_.clamp(problem.stock)));
  }

  bool run_round() override {
    const std::size_t before = asked_.size();
    if (rounds_ >= 2) {
      // A race watches more sizes, and may show that the leaders lose at one while there is still time to move on.
      run_heat(false);
    }
    // A search that has settled spends its last usual round only on what it must try.
    const bool explores = !(tries_every_axis_now() && has_settled());
    const bool has_sweeps = has_open_runtime_axes(space_);
    const std::vector<Policy> swept = best_shapes(has_sweeps && explores ? course_.builds_per_sweep : 0);
    const bool tries_everything = tries_every_axis_now() && has_sweeps;
    const std::vector<Policy> other_kinds = tries_everything ? untried(Axis::Role::runtime) : std::vector<Policy>{};
    std::vector<Policy> to_build = swept;
    std::ranges::copy(other_kinds, std::back_inserter(to_build));
    landscape_.prepare_sweep(to_build);
    best_before_round_ = best_screened();
    screen_new_builds(explores);
    ask(other_kinds, Stage::sweep);
    for (std::size_t i = 0; i < course_.sweeps_per_round && !swept.empty(); ++i) {
      sweep(swept);
    }
    ++rounds_;
    return asked_.size() > before;
  }

  [[nodiscard]] bool has_had_usual_rounds() const override { return rounds_ >= course_.builds_by_round.size(); }

  [[nodiscard]] std::vector<Policy> leaders() const override { return best_shapes(1); }

  void suggest(const std::vector<Policy>& policies) override {
    std::ranges::copy(policies, std::back_inserter(suggested_));
  }

  std::vector<Estimate> race() override {
    run_heat(true);
    for (std::size_t heat = 1; heat < course_.max_heats && !has_clear_winner(); ++heat) {
      run_heat(false);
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
  [[nodiscard]] bool tries_every_axis_now() const {
    return course_.tries_every_axis && rounds_ + 1 == course_.builds_by_round.size();
  }

  [[nodiscard]] double best_screened() const {
    double best = -std::numeric_limits<double>::infinity();
    for (const Observation& each : observations_) {
      best = each.stage == Stage::screen ? std::max(best, each.merit) : best;
    }
    return best;
  }

  // Whether the last round found little better than those before it, and a leader has passed its race.
  [[nodiscard]] bool has_settled() const {
    constexpr double worthwhile_gain = 0.005;
    return best_screened() < best_before_round_ + worthwhile_gain &&
           std::ranges::any_of(
               raced_, [&](const Estimate& raced) { return is_promising(raced, problem_.max_regression); });
  }

  void screen_new_builds(bool explores) {
    std::vector<Policy> chosen;
    for (const Policy& policy : std::exchange(suggested_, {})) {
      if (const Policy inside = space_.clamp(policy);
          !asked_.contains({Stage::screen, inside}) && landscape_.prior(inside) > 0) {
        chosen.push_back(inside);
      }
    }
    if (tries_every_axis_now()) {
      std::ranges::copy(untried(Axis::Role::detail), std::back_inserter(chosen));
    }
    std::set<Policy> builds = built_;
    std::ranges::for_each(chosen, [&](const Policy& policy) { builds.insert(landscape_.built_as(policy)); });
    std::vector<Policy> candidates = build_candidates();
    std::erase_if(candidates, [&](const Policy& policy) {
      return builds.contains(landscape_.built_as(policy)) || landscape_.prior(policy) == 0;
    });
    const std::size_t wanted = course_.builds_by_round.at(std::min(rounds_, course_.builds_by_round.size() - 1));
    const auto share_a_build = [&](const Policy& first, const Policy& second) {
      return landscape_.built_as(first) == landscape_.built_as(second);
    };
    const std::size_t count = explores ? wanted - std::min(wanted / 2, builds.size() - built_.size()) : 0;
    std::ranges::copy(surrogate().choose(candidates, {Stage::screen, count, 1.5, jitter(), share_a_build}),
                      std::back_inserter(chosen));
    ask(chosen, Stage::screen);
  }

  [[nodiscard]] std::vector<Policy> build_candidates() const {
    const std::vector<Policy> parents = best_shapes(4);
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
  std::vector<Policy> untried(Axis::Role role) {
    const std::vector<Policy> leader = best_shapes(1);
    if (leader.empty()) {
      return {};
    }
    std::vector<Policy> near =
        role == Axis::Role::runtime ? moves_.settings_of(leader[0]) : moves_.neighbours(leader[0]);
    std::erase_if(near, [&](const Policy& policy) { return landscape_.prior(policy) == 0; });
    std::ranges::stable_sort(near, std::greater(), [&](const Policy& policy) { return landscape_.prior(policy); });
    std::vector<Policy> chosen;
    for (std::size_t i = 0; i < space_.axes.size(); ++i) {
      std::set<int> values;
      std::ranges::for_each(asked_, [&](const auto& question) { values.insert(question.second[i]); });
      const bool wants_all = space_.axes[i].role == Axis::Role::runtime && !space_.axes[i].is_numeric();
      std::ranges::copy_if(near, std::back_inserter(chosen), [&](const Policy& policy) {
        return (wants_all || values.size() == 1) && values.insert(policy[i]).second;
      });
    }
    return chosen;
  }

  void sweep(const std::vector<Policy>& builds) {
    std::vector<Policy> candidates;
    for (const Policy& build : builds) {
      std::ranges::copy_if(moves_.settings_of(build), std::back_inserter(candidates), [&](const Policy& policy) {
        return !asked_.contains({Stage::sweep, policy}) && landscape_.built_as(policy) == landscape_.built_as(build);
      });
    }
    ask(surrogate().choose(candidates, {Stage::sweep, settings_per_sweep, 2, jitter(), std::equal_to()}), Stage::sweep);
  }

  // One policy of a shape at a time, since those of one shape mostly pass or fail together.
  void run_heat(bool may_change_settings) {
    std::vector<Policy> ranking = ranked();
    if (!may_change_settings) {
      std::erase_if(ranking, [&](const Policy& policy) { return asked_.contains({Stage::race, policy}); });
    }
    std::vector<Policy> entrants = first_of_each_shape(ranking, entrants_per_heat);
    if (may_change_settings) {
      const Surrogate model = surrogate();
      std::ranges::for_each(entrants, [&](Policy& entrant) { entrant = with_best_settings(entrant, model); });
    }
    ask(entrants, Stage::race);
  }

  // Another setting costs a build, so it must promise something.
  Policy with_best_settings(const Policy& policy, const Surrogate& model) {
    constexpr double worth_a_build = 0.002;
    std::vector<Policy> settings{policy};
    std::ranges::copy(moves_.settings_of(policy), std::back_inserter(settings));
    std::vector<double> merits = model.expect(settings);
    merits.front() += worth_a_build;
    return settings[static_cast<std::size_t>(std::ranges::max_element(merits) - merits.begin())];
  }

  void ask(std::vector<Policy> policies, Stage stage) {
    std::erase_if(policies, [&](const Policy& policy) { return !asked_.emplace(stage, policy).second; });
    for (const Estimate& estimate : landscape_.measure(policies, stage)) {
      // A failure says nothing of the speed of its neighbours: the best tile is often the largest that fits.
      if (estimate.works) {
        observations_.push_back(
            {estimate.policy, merit_of(estimate, stage, problem_.max_regression, problem_.gains_at_a_cost), stage});
      }
      if (stage != Stage::sweep) {
        built_.insert(landscape_.built_as(estimate.policy));
        estimate.works ? void(working_.insert(estimate.policy)) : void(working_.erase(estimate.policy));
      }
      if (stage == Stage::race) {
        raced_.push_back(estimate);
      }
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

  [[nodiscard]] std::vector<Policy> first_of_each_shape(const std::vector<Policy>& policies, std::size_t count) const {
    std::vector<Policy> firsts;
    for (const Policy& policy : policies) {
      const auto is_alike = [&](const Policy& first) { return space_.agree_on(Axis::Role::shape, first, policy); };
      if (firsts.size() < count && std::ranges::none_of(firsts, is_alike)) {
        firsts.push_back(policy);
      }
    }
    return firsts;
  }

  [[nodiscard]] std::vector<Policy> best_shapes(std::size_t count) const {
    return first_of_each_shape(ranked(), count);
  }

  [[nodiscard]] Surrogate surrogate() const { return {space_, landscape_, observations_}; }

  // The seed decides between candidates that are about as good.
  std::function<double()> jitter() {
    return [this] { return 0.004 * moves_.draw(); };
  }

  const SearchProblem& problem_;
  const Space& space_;
  Landscape& landscape_;
  Course course_ = course_of(problem_.depth);
  Moves moves_;
  std::vector<Policy> suggested_;
  std::size_t rounds_ = 0;
  double best_before_round_ = 0;
  std::vector<Observation> observations_;
  std::vector<Estimate> raced_;
  std::set<std::pair<Stage, Policy>> asked_;
  std::set<Policy> working_; // as real builds
  std::set<Policy> built_;
};

} // namespace

std::unique_ptr<Search> make_adaptive_search(const SearchProblem& problem, Landscape& landscape) {
  return std::make_unique<AdaptiveSearch>(problem, landscape);
}

double adaptive_search_cost(const Space& space) {
  const Course course = course_of(Depth::alone);
  const std::size_t settings = has_open_runtime_axes(space) ? course.sweeps_per_round * settings_per_sweep : 0;
  const std::size_t screens = course.screens() + space.axes.size() + ((course.builds_by_round.size() - 1) * settings);
  return std::min(static_cast<double>(screens), space.size()) +
         static_cast<double>((1 + course.max_heats) * entrants_per_heat);
}

double adaptive_search_builds(const Space& space, Depth depth) {
  constexpr double usual_races = 2 * entrants_per_heat;
  return std::min(static_cast<double>(course_of(depth).screens()), space.size()) + usual_races;
}

} // namespace primtune
