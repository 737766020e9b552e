#include "select/choices.hpp"

#include "search/comparison.hpp"
#include "select/selection.hpp"

namespace primtune {
namespace {

std::string evidence_for(const Selection& selection) {
  Strings parts;
  for (const auto& [card, results] : selection.cards) {
    if (selection.row.empty()) {
      parts.push_back(card);
      continue;
    }
    const Decision& decision = *results.on(selection.row);
    const Comparison comparison = compare(decision.comparison);
    parts.push_back(fmt::format("{}: {:.3f}x stock, worst cell {:.3f}x at {}{}", card, comparison.score,
                                comparison.worst_cell().speedup, comparison.worst_cell().cell.name(),
                                decision.reason.empty() ? "" : "; " + decision.reason));
  }
  const char* outcome = selection.call.workload.has_size_classes() ? ": no size classes" : ": stock stays";
  return selection.row.empty() ? join(parts, ", ") + outcome : join(parts, "; ");
}

} // namespace

Choices choices_from(const Decisions& decisions) {
  Choices choices;
  for (const auto& [key, selection] : select_rows(decisions)) {
    choices[key] = {selection.call, parse_row(selection.call.workload, selection.row),
                    printable(evidence_for(selection))};
  }
  return choices;
}

Choices rows_among(Choices choices) {
  std::erase_if(choices, [](const auto& entry) { return entry.second.row.empty(); });
  return choices;
}

} // namespace primtune
