#include "report/own_calls.hpp"

#include "base/table.hpp"
#include "search/comparison.hpp"

#include <cmath>

namespace primtune {

CallTime time_of(const Decision& decision, bool has_row) {
  CallTime time;
  if (decision.comparison.empty()) {
    return time;
  }
  for (const CellComparison& cell : compare(decision.comparison).cells) {
    const double speedup = has_row ? cell.speedup : 1;
    const double stock_us = cell.baseline_ns / 1000;
    time.sizes.push_back(
        {cell.cell.items, std::max(1.0, std::round(cell.cell.weight / stock_us)), stock_us, stock_us / speedup});
    time.stock_us += cell.cell.weight;
    time.tuned_us += cell.cell.weight / speedup;
  }
  return time;
}

std::string optimized_text(const Optimized& optimized) {
  const auto percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
  std::vector<Strings> rows{{"call", "workload", "share", "stock us", "tuned us", "gain", "row"}};
  for (const auto& [hot, decision, reason] : optimized.calls) {
    Strings& row = rows.emplace_back(Strings{hot.own().title, hot.workload().name(), percent(hot.share)});
    if (!decision || !reason.empty()) {
      row.insert(row.end(), {"", "", "", "none: " + printable(reason)});
      continue;
    }
    const CallTime time = time_of(*decision, true);
    row.insert(row.end(), {fmt::format("{:.0f}", time.stock_us), fmt::format("{:.0f}", time.tuned_us),
                           fmt::format("{:.2f}x", time.stock_us / time.tuned_us),
                           brief_row(hot.workload(), parse_row(hot.workload(), decision->policy)) +
                               (decision->reason.empty() ? "" : " (" + printable(decision->reason) + ")")});
  }
  for (const auto& [title, share, reason] : optimized.left) {
    rows.push_back({printable(title), "", percent(share), "", "", "", "none: " + reason});
  }
  const std::string table =
      rows.size() == 1 ? "No call of the library takes 1% of the GPU time.\n" : format_table(rows);
  if (!optimized.times) {
    return table + "The program gains nothing.\n";
  }
  const auto [stock_ns, tuned_ns] = *optimized.times;
  return table +
         fmt::format("All GPU time: {:.0f} us with these calls on stock, and {:.0f} us with their rows: {:.2f}x.\n",
                     stock_ns / 1000, tuned_ns / 1000, stock_ns / tuned_ns);
}

} // namespace primtune
