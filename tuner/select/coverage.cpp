#include "select/coverage.hpp"

namespace primtune {

Coverage coverage_of(const Choices& choices) {
  Coverage coverage;
  for (const auto& [key, choice] : choices) {
    coverage[key.arch].insert(key.series);
  }
  return coverage;
}

Gaps find_gaps(const Choices& choices) {
  const Coverage coverage = coverage_of(choices);
  std::map<RowKey, std::set<int>> lenders;
  for (const auto& [key, choice] : choices) {
    if (choice.row.empty() || key.arch.platform->borrowing_macro.empty()) {
      continue;
    }
    for (const int series : coverage.at(key.arch)) {
      const RowKey there = key.on(series);
      const std::vector<Form> forms = choice.call.workload.forms(series);
      if (!choices.contains(there) && std::ranges::count(forms, key.form, &Form::name) != 0) {
        lenders[there].insert(key.series);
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
