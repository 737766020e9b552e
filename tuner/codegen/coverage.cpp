#include "codegen/coverage.hpp"

#include <algorithm>

namespace primtune {

Coverage coverage_of(const Choices& choices) {
  Coverage coverage;
  for (const auto& [slot, choice] : choices) {
    coverage[slot.arch].insert(slot.series);
  }
  return coverage;
}

Gaps find_gaps(const Choices& choices) {
  const Coverage coverage = coverage_of(choices);
  std::map<Slot, std::set<int>> lenders;
  for (const auto& [slot, row] : rows_among(choices_for(Vendor::nvidia, choices))) {
    for (const int series : coverage.at(slot.arch)) {
      const Slot there = slot.on(series);
      const std::vector<Form> forms = row.workload.primitive->forms(series);
      if (!choices.contains(there) && std::ranges::count(forms, slot.form, &Form::name) != 0) {
        lenders[there].insert(slot.series);
      }
    }
  }
  Gaps gaps;
  for (const auto& [gap, confirmed] : lenders) {
    gaps[gap] = nearest_series(confirmed, gap.series);
  }
  return gaps;
}

int nearest_series(const std::set<int>& confirmed, int series) {
  const auto newer = confirmed.upper_bound(series);
  return newer == confirmed.begin() ? *newer : *std::prev(newer);
}

} // namespace primtune
