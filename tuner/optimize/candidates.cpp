#include "optimize/candidates.hpp"

#include <cmath>
#include <ranges>

namespace primtune {
namespace {

bool has_same_widths(const Workload& first, const Workload& second) {
  for (std::size_t i = 0; first.operation == second.operation && i < first.arguments.size(); ++i) {
    if (first.operation->parameters[i].kind != ParameterKind::op &&
        first.on_arrays().bytes(i) != second.on_arrays().bytes(i)) {
      return false;
    }
  }
  return first.operation == second.operation;
}

std::vector<Candidate> known_winners(const HotCall& hot, const Choices& known) {
  const std::uint64_t items = std::ranges::max(std::views::values(hot.sizes), {}, &Cell::weight).items;
  std::multimap<std::tuple<bool, bool, bool, bool>, Candidate> by_distance;
  for (const auto& [key, choice] : known) {
    const Workload& other = choice.call.workload;
    if (key.arch.platform != hot.key().arch.platform || !has_same_widths(other, hot.workload())) {
      continue;
    }
    for (const auto& [from, candidate] : choice.row.classes) {
      by_distance.emplace(std::tuple(other.own_name != hot.workload().own_name, !other.is_class(),
                                     choice.row.candidate_at(items) != candidate, key.arch != hot.key().arch),
                          candidate);
    }
  }
  return mapped(by_distance, [](const auto& entry) { return entry.second; });
}

class PolicyChooser {
public:
  PolicyChooser(const HotCall& hot, const Implementation& implementation)
      : hot_(hot), implementation_(implementation), space_(implementation.space(hot.workload())) {}

  std::vector<Candidate> chosen;

  void add_known(const std::vector<Candidate>& winners, std::size_t limit) {
    for (const Candidate& winner : winners) {
      if (winner.implementation == &implementation_ && chosen.size() < limit) {
        add_if_new(space_.clamp(winner.policy));
      }
    }
  }

  void add_by_prior(std::size_t limit) {
    std::multimap<double, Policy, std::greater<>> shapes;
    space_.enumerate(
        chosen.empty() ? with_best_details(space_.clamp({})) : chosen.front().policy,
        [](const Axis& axis) { return axis.role == Axis::Role::shape; },
        [&](const Policy& policy) {
          shapes.emplace(prior(policy), policy);
          return true;
        });
    for (auto shape = shapes.begin(); shape != shapes.end() && chosen.size() < limit; ++shape) {
      add_if_new(shape->second);
    }
  }

private:
  [[nodiscard]] double prior(const Policy& policy) const {
    return hot_.fills_a_gpu ? implementation_.prior(hot_.workload(), policy)
                            : implementation_.prior_when_small(hot_.workload(), policy);
  }

  [[nodiscard]] Policy with_best_details(Policy best) const {
    for (std::size_t axis = 0; axis < space_.axes.size(); ++axis) {
      for (const int value : space_.axes[axis].role == Axis::Role::shape ? Policy{} : space_.axes[axis].values) {
        Policy other = best;
        other[axis] = value;
        space_.normalise(other);
        best = prior(other) > prior(best) ? other : best;
      }
    }
    return best;
  }

  void add_if_new(const Policy& policy) {
    constexpr double least_log_step = 0.25;
    const Candidate candidate{&implementation_, policy};
    const auto is_near = [&](const Candidate& other) {
      return other.policy.front() == policy.front() &&
             std::abs(std::log(static_cast<double>(other.tile()) / candidate.tile())) < least_log_step;
    };
    if (std::ranges::none_of(chosen, is_near) &&
        !implementation_.prune(hot_.workload(), policy, hot_.stock_tile, hot_.provenance.library.series())) {
      chosen.push_back(candidate);
    }
  }

  const HotCall& hot_;
  const Implementation& implementation_;
  Space space_;
};

} // namespace

std::vector<Candidate> candidates_for(const HotCall& hot, const Choices& known, std::size_t limit) {
  std::vector<const Implementation*> allowed = hot.workload().searched();
  if (hot.workload().opt_in != nullptr && hot.takes_policies) {
    allowed.push_back(&hot.workload().library());
  }
  const std::vector<Candidate> winners = known_winners(hot, known);
  std::vector<Candidate> all;
  for (std::size_t i = 0; i < allowed.size(); ++i) {
    const std::size_t left = allowed.size() - i;
    const std::size_t share = (limit - all.size() + left - 1) / left;
    PolicyChooser chooser(hot, *allowed[i]);
    chooser.add_known(winners, (share + 1) / 2);
    chooser.add_by_prior(share);
    std::ranges::copy(chooser.chosen, std::back_inserter(all));
  }
  return all;
}

} // namespace primtune
