// Opens with a spread of promising shapes, then alternates between two moves from the leaders: sweeping the run-time
// axes, which costs one build for many settings, and trying their neighbours on the other axes.
#include "search/ranking.hpp"
#include "search/sampler.hpp"

#include <algorithm>
#include <set>

namespace primtune {
namespace {

constexpr std::size_t opening_size = 22;
constexpr std::size_t neighbours_per_step = 10;
constexpr std::size_t crosses_per_step = 3; // of those; among near ties they would otherwise take every place
constexpr std::size_t sweep_size = 20;
constexpr std::size_t refinement_size = 8;
constexpr std::size_t kept_per_sweep = 2;

class AdaptiveSearch {
public:
  AdaptiveSearch(const SearchProblem& problem, Landscape& landscape)
      : problem_(problem), space_(problem.space), landscape_(landscape), sampler_(space_, problem.seed) {}

  std::vector<Estimate> run() {
    open();
    sweep_leaders(3);
    // Each step trusts the prior less, since what it favours near the leaders has been tried by then.
    step(1);
    step(0.6);
    sweep_leaders(1);
    step(0.3);
    return race(screened_, landscape_, problem_.max_regression);
  }

private:
  void open() {
    const Policy stock = space_.clamp(problem_.stock);
    std::vector<Policy> opening{stock};
    for (const Policy& hint : problem_.hints) {
      opening.push_back(space_.clamp(hint));
    }
    Candidates shapes;
    space_.enumerate(
        stock, [](const Axis& axis) { return axis.role == Axis::Role::shape; },
        [&](const Policy& policy) { return shapes.emplace(policy, landscape_.prior(policy)).second; });
    std::ranges::copy(sampler_.pick(shapes, opening_size), std::back_inserter(opening));
    screen(opening);
  }

  void step(double trust) {
    Candidates candidates;
    Candidates crosses;
    const std::vector<Policy> parents = leaders_with_distinct(Axis::Role::shape, 3);
    const std::vector<Policy> donors = policies_of(best_of(screened_, 4, problem_.max_regression));
    double weight = 1;
    for (const Policy& parent : parents) {
      add_neighbours(parent, weight, trust, candidates);
      // What helped one leader may help another.
      for (const Policy& donor : donors) {
        for (const Axis::Role role : {Axis::Role::detail, Axis::Role::runtime}) {
          offer(with_axes_of(parent, donor, role), weight, crosses);
        }
      }
      weight *= 0.45;
    }
    std::vector<Policy> picked;
    take(crosses, crosses_per_step, picked);
    take(candidates, neighbours_per_step - picked.size(), picked);
    // However little the prior expects of an axis, it gets one try.
    for (std::size_t i = 0; i < space_.axes.size(); ++i) {
      const int value = tried_.begin()->at(i);
      const auto keeps_value = [&](const Policy& policy) { return policy[i] == value; };
      if (std::ranges::all_of(tried_, keeps_value) && std::ranges::all_of(picked, keeps_value)) {
        take(candidates, 1, picked, std::not_fn(keeps_value));
      }
    }
    screen(picked);
  }

  // Moves up to `count` of the candidates that are wanted to `picked`.
  void take(Candidates& candidates, std::size_t count, std::vector<Policy>& picked,
            const std::function<bool(const Policy&)>& is_wanted = nullptr) {
    Candidates wanted = candidates;
    std::erase_if(wanted, [&](const auto& candidate) { return is_wanted && !is_wanted(candidate.first); });
    for (const Policy& policy : sampler_.pick(wanted, count)) {
      candidates.erase(policy);
      picked.push_back(policy);
    }
  }

  void add_neighbours(const Policy& parent, double weight, double trust, Candidates& candidates) const {
    const double parent_prior = landscape_.prior(parent);
    for (std::size_t i = 0; i < space_.axes.size(); ++i) {
      const Axis& axis = space_.axes[i];
      for (const int value : axis.role == Axis::Role::runtime ? std::vector<int>{} : axis.values) {
        Policy policy = parent;
        policy[i] = value;
        const double ratio = axis.is_numeric() ? 1.0 * std::min(value, parent[i]) / std::max(value, parent[i]) : 1;
        // A leader that the prior disliked shows the prior wrong hereabouts, so only the change in it counts.
        offer(policy, weight * ratio * std::pow(std::min(1.0, landscape_.prior(policy) / parent_prior), trust),
              candidates);
      }
    }
  }

  void offer(Policy policy, double weight, Candidates& candidates) const {
    space_.normalise(policy);
    if (!tried_.contains(policy) && landscape_.prior(policy) > 0) {
      candidates[policy] = std::max(candidates[policy], weight);
    }
  }

  // Timings with the run-time axes left open only rank settings; the best are then built as they would ship.
  void sweep_leaders(std::size_t count) {
    if (!has_open_runtime_axes(space_)) {
      return;
    }
    const std::vector<Policy> bases = leaders_with_distinct(Axis::Role::shape, count);
    std::vector<Policy> settings;
    for (const Policy& base : bases) {
      std::ranges::copy(settings_around({base}, 1.0, sweep_size), std::back_inserter(settings));
    }
    std::vector<Estimate> swept = landscape_.measure(settings, Stage::sweep);

    settings.clear();
    for (const Policy& base : bases) {
      std::ranges::copy(settings_around(best_settings(swept, base, 3), 0.1, refinement_size),
                        std::back_inserter(settings));
    }
    std::ranges::copy(landscape_.measure(settings, Stage::sweep), std::back_inserter(swept));

    settings.clear();
    for (const Policy& base : bases) {
      std::ranges::copy(best_settings(swept, base, kept_per_sweep), std::back_inserter(settings));
    }
    screen(settings);
  }

  // New settings whose numbers lie within `reach`, a share of their axis, of one of the centres.
  std::vector<Policy> settings_around(const std::vector<Policy>& centres, double reach, std::size_t count) {
    constexpr std::size_t draws = 300;
    Candidates candidates;
    for (std::size_t draw = 0; draw < draws && !centres.empty(); ++draw) {
      Policy policy = centres[draw % centres.size()];
      for (std::size_t i = 0; i < space_.axes.size(); ++i) {
        const Axis& axis = space_.axes[i];
        if (axis.role == Axis::Role::runtime && (axis.is_numeric() || reach >= 1)) {
          const std::size_t size = axis.values.size();
          const auto span = 1 + static_cast<std::size_t>(reach * static_cast<double>(size));
          const auto at =
              static_cast<std::size_t>(std::ranges::lower_bound(axis.values, policy[i]) - axis.values.begin());
          const std::size_t first = at - std::min(at, span);
          policy[i] = axis.values[first + sampler_.below(std::min(size, at + span + 1) - first)];
        }
      }
      space_.normalise(policy);
      if (!swept_.contains(policy)) {
        candidates[policy] = reach >= 1 ? landscape_.prior(policy) : 1;
      }
    }
    // Each kind of setting gets a try, and the prior shares out the rest.
    std::vector<Policy> picked;
    for (std::size_t i = 0; i < space_.axes.size(); ++i) {
      if (reach >= 1 && space_.axes[i].role == Axis::Role::runtime && !space_.axes[i].is_numeric()) {
        for (const int value : space_.axes[i].values) {
          take(candidates, 1, picked, [&](const Policy& policy) { return policy[i] == value; });
        }
      }
    }
    take(candidates, count - std::min(count, picked.size()), picked);
    swept_.insert(picked.begin(), picked.end());
    return picked;
  }

  [[nodiscard]] std::vector<Policy> best_settings(std::vector<Estimate> swept, const Policy& base,
                                                  std::size_t count) const {
    std::erase_if(swept, [&](const Estimate& estimate) {
      return with_axes_of(base, estimate.policy, Axis::Role::runtime) != estimate.policy;
    });
    return policies_of(best_of(swept, count, problem_.max_regression));
  }

  [[nodiscard]] std::vector<Policy> leaders_with_distinct(Axis::Role role, std::size_t count) const {
    std::vector<Policy> leaders;
    for (const Estimate& estimate : best_of(screened_, screened_.size(), problem_.max_regression)) {
      const auto is_alike = [&](const Policy& leader) { return with_axes_of(leader, estimate.policy, role) == leader; };
      if (leaders.size() < count && std::ranges::none_of(leaders, is_alike)) {
        leaders.push_back(estimate.policy);
      }
    }
    return leaders;
  }

  [[nodiscard]] Policy with_axes_of(Policy policy, const Policy& donor, Axis::Role role) const {
    for (std::size_t i = 0; i < policy.size(); ++i) {
      policy[i] = space_.axes[i].role == role ? donor[i] : policy[i];
    }
    return policy;
  }

  void screen(std::vector<Policy> policies) {
    std::erase_if(policies, [&](const Policy& policy) { return !tried_.insert(policy).second; });
    std::ranges::copy(landscape_.measure(policies, Stage::screen), std::back_inserter(screened_));
  }

  const SearchProblem& problem_;
  const Space& space_;
  Landscape& landscape_;
  Sampler sampler_;
  std::vector<Estimate> screened_;
  std::set<Policy> tried_;
  std::set<Policy> swept_;
};

} // namespace

std::vector<Estimate> adaptive_search(const SearchProblem& problem, Landscape& landscape) {
  return AdaptiveSearch(problem, landscape).run();
}

double adaptive_search_cost(const Space& space) {
  const std::size_t sweeps = has_open_runtime_axes(space) ? 4 : 0;
  const auto details = static_cast<std::size_t>(std::ranges::count(space.axes, Axis::Role::detail, &Axis::role));
  const std::size_t screens = 1 + opening_size + details + (3 * neighbours_per_step) +
                              (sweeps * (sweep_size + refinement_size + kept_per_sweep));
  return std::min(static_cast<double>(screens), space.size()) + race_size;
}

} // namespace primtune
