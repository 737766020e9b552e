#include "codegen/rows.hpp"

#include "base/error.hpp"
#include "codegen/panel.hpp"
#include "primitives/registry.hpp"
#include "search/comparison.hpp"

namespace primtune {
namespace {

std::string evidence_for(const Panel& panel, bool is_native) {
  Strings parts;
  for (const auto& [card, seat] : panel.seats) {
    if (panel.row.empty()) {
      parts.push_back(card);
      continue;
    }
    const Decision& decision = *seat.on(panel.row);
    const Comparison comparison = compare(decision.comparison);
    parts.push_back(fmt::format("{}: {:.3f}x stock, worst cell {:.3f}x at {}{}", card, comparison.score,
                                comparison.worst_cell().speedup, comparison.worst_cell().cell.name(),
                                decision.reason.empty() ? "" : "; " + decision.reason));
  }
  return panel.row.empty() ? join(parts, ", ") + (is_native ? ": no size classes" : ": stock stays")
                           : join(parts, "; ");
}

} // namespace

std::string Slot::name() const {
  return fmt::format("{} {} ({}, {} {})", workload, form, arch.name(), arch.library_name(), series_name(series));
}

std::string Choice::policy_text() const { return policy ? workload.primitive->space(workload).format(*policy) : ""; }

bool Choice::faults_on(int series) const {
  return policy && workload.primitive->known_fault(workload, *policy, series).has_value();
}

Slot slot_of(const Sourced<Decision>& decision) {
  return {decision.provenance.arch, canonical_name(decision.record.workload), decision.record.form,
          decision.provenance.library.series()};
}

Choice make_choice(const Slot& slot, const std::string& policy, const std::string& evidence,
                   const std::string& definition) {
  Choice choice{
      parse_workload(canonical_name(slot.workload), family_of(slot.arch, slot.series), parse_definition(definition)),
      std::nullopt, printable(evidence)};
  parse_form(choice.workload, slot.form);
  if (!policy.empty()) {
    choice.policy = choice.workload.primitive->space(choice.workload).parse(policy);
  }
  return choice;
}

Choices choices_from(const std::vector<Sourced<Decision>>& decisions) {
  Choices choices;
  for (const auto& [slot, panel] : panels_of(decisions)) {
    choices.emplace(slot,
                    make_choice(slot, panel.row, evidence_for(panel, is_native_name(slot.workload)), panel.definition));
  }
  return choices;
}

Choices choices_for(Vendor vendor, Choices choices) {
  std::erase_if(choices, [&](const auto& entry) { return entry.first.arch.vendor != vendor; });
  return choices;
}

Choices rows_among(const Choices& choices) {
  Choices rows = choices;
  std::erase_if(rows, [](const auto& entry) { return !entry.second.policy; });
  return rows;
}

} // namespace primtune
