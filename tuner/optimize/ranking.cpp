#include "optimize/ranking.hpp"

namespace primtune {
namespace {

Samples samples_of(const Row& row, const std::map<Candidate, Samples>& timed) {
  Samples samples = timed.begin()->second;
  for (CellSamples& each : samples) {
    const auto taken = timed.find(row.candidate_at(each.cell.items));
    const Samples& its = (taken == timed.end() ? timed.begin() : taken)->second;
    const auto found = std::ranges::find(its, each.cell.items, [](const CellSamples& cell) { return cell.cell.items; });
    each = found == its.end() ? each : *found;
  }
  return with_stock_as_in(row, item_count(), samples);
}

// Nothing is known of sizes far below those that were tried, and a large tile often loses there.
Row with_stock_below(const Workload& workload, Row row, std::uint64_t smallest) {
  if (row.crossover() == 0 && !row.classes.front().candidate.is_stock()) {
    row = row.with_crossover(std::clamp<std::uint64_t>(smallest / 2, 1, most_items - 1));
    row.classes.insert(row.classes.begin(), workload.has_size_classes() ? 1 : 0, SizeClass{});
  }
  return row;
}

} // namespace

Ranked rank_candidates(const Workload& workload, const std::map<Candidate, Samples>& timed, double max_regression) {
  const ClassRules rules = own_class_rules(max_regression);
  const std::vector<TimedCandidate> compared =
      mapped(timed, [](const auto& each) { return TimedCandidate{each.first, compare(each.second)}; });
  std::vector<Row> rows = mapped(compared, [&](const TimedCandidate& each) {
    return Row::of(each.candidate)
        .with_crossover(workload.has_size_classes() ? 0 : choose_crossover(each.comparison, rules));
  });
  if (workload.has_size_classes()) {
    rows.push_back({choose_classes(compared, rules).classes});
  }
  const auto merit = [&](const Row& row) {
    const Comparison comparison = compare(samples_of(row, timed));
    return std::pair(!regression(comparison, max_regression), comparison.score);
  };
  const Row best =
      with_stock_below(workload, std::ranges::max(rows, {}, merit), timed.begin()->second.front().cell.items);
  const Samples samples = samples_of(best, timed);
  const std::optional<std::string> fault = regression(compare(samples), max_regression);
  return {best, samples, fault ? "the best trial had " + *fault : "", true};
}

} // namespace primtune
