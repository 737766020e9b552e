#include "search/moves.hpp"

#include "search/surrogate.hpp"

namespace primtune {

Moves::Moves(const SearchProblem& problem, const Landscape& landscape)
    : space_(problem.space), landscape_(landscape), engine_(problem.seed), coarse_(thinned()) {
  std::multimap<double, Policy, std::greater<>> by_promise;
  const Policy base = improved(improved(space_.clamp(problem.stock), Axis::Role::detail), Axis::Role::runtime);
  space_.enumerate(
      base, [](const Axis& axis) { return axis.role == Axis::Role::shape; },
      [&](const Policy& policy) {
        by_promise.emplace(landscape_.prior(policy), policy);
        return true;
      });
  for (const auto& [promise, policy] : by_promise) {
    shapes_.push_back(policy);
  }
}

double Moves::draw() {
  constexpr std::uint64_t half = 1U << 20U;
  return (static_cast<double>(engine_() % (2 * half)) / half) - 1;
}

std::vector<Policy> Moves::promising(std::size_t count) const {
  std::vector<Policy> policies;
  for (std::size_t i = 0; i < std::min(count, shapes_.size()); ++i) {
    policies.push_back(with_likely_settings(improved(shapes_[i], Axis::Role::detail)));
  }
  return policies;
}

std::vector<Policy> Moves::neighbours(const Policy& policy) const {
  std::vector<Policy> policies;
  for (std::size_t i = 0; i < space_.axes.size(); ++i) {
    for (const int value : space_.axes[i].values) {
      if (space_.axes[i].role != Axis::Role::runtime && value != policy[i]) {
        Policy moved = policy;
        moved[i] = value;
        space_.normalise(moved);
        if (moved != policy) {
          policies.push_back(moved);
        }
      }
    }
  }
  return policies;
}

std::vector<Policy> Moves::settings_of(const Policy& policy) {
  std::vector<Policy> policies;
  thinned().enumerate(
      policy, [](const Axis& axis) { return axis.role == Axis::Role::runtime; },
      [&](const Policy& setting) {
        policies.push_back(setting);
        return true;
      });
  return policies;
}

Policy Moves::with_axes_of(Policy policy, const Policy& donor, Axis::Role role) const {
  for (std::size_t i = 0; i < policy.size(); ++i) {
    policy[i] = space_.axes[i].role == role ? donor[i] : policy[i];
  }
  space_.normalise(policy);
  return policy;
}

// Twice, since one axis can be of no effect until another has moved.
Policy Moves::with_likely_settings(const Policy& policy) const {
  Policy likely = improved(improved(policy, Axis::Role::runtime), Axis::Role::runtime);
  space_.normalise(likely);
  return likely;
}

Policy Moves::improved(Policy policy, Axis::Role role) const {
  double best = landscape_.prior(policy);
  for (std::size_t i = policy.size(); i-- > 0;) {
    Policy moved = policy;
    for (const int value : coarse_.axes[i].role == role ? coarse_.axes[i].values : std::vector<int>{}) {
      moved[i] = value;
      if (const double prior = landscape_.prior(moved); prior > best) {
        best = prior;
        policy = moved;
      }
    }
  }
  return policy;
}

Space Moves::thinned() {
  Space space = space_;
  for (Axis& axis : space.axes) {
    if (axis.role == Axis::Role::runtime && axis.is_numeric()) {
      std::map<int, std::vector<int>> octaves;
      for (const int value : axis.values) {
        octaves[octave_of(value)].push_back(value);
      }
      axis.values.clear();
      for (const auto& [octave, values] : octaves) {
        axis.values.push_back(values[engine_() % values.size()]);
      }
    }
  }
  return space;
}

} // namespace primtune
