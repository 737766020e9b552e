#include "search/sampler.hpp"

#include <algorithm>
#include <cmath>

namespace primtune {

std::vector<Policy> Sampler::pick(const Candidates& candidates, std::size_t count) {
  constexpr double noise = 0.3;
  std::vector<std::pair<double, const Policy*>> ranked;
  for (const auto& [policy, weight] : candidates) {
    const double uniform = (static_cast<double>(below(1U << 30U)) + 0.5) / (1U << 30U);
    if (weight > 0) {
      // Taking the largest after adding Gumbel noise draws in proportion to a power of the weight.
      ranked.emplace_back(std::log(weight) - (noise * std::log(-std::log(uniform))), &policy);
    }
  }
  std::vector<Policy> picked;
  while (picked.size() < count && !ranked.empty()) {
    const auto best = std::ranges::max_element(ranked, {}, [](const auto& entry) { return entry.first; });
    picked.push_back(*best->second);
    ranked.erase(best);
    for (auto& [rank, policy] : ranked) {
      rank -= std::exp(-distance(*policy, picked.back()));
    }
  }
  return picked;
}

// About 1 for a change of label, or of a number by a sixth.
double Sampler::distance(const Policy& first, const Policy& second) const {
  double sum = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Axis& axis = space_.axes[i];
    if (first[i] != second[i]) {
      const double floor = axis.min == 0 ? axis.max / 4.0 : 0;
      sum += axis.is_numeric() ? 6 * std::abs(std::log((first[i] + floor) / (second[i] + floor))) : 1.5;
    }
  }
  return sum;
}

} // namespace primtune
