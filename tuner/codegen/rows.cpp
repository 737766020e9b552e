#include "codegen/rows.hpp"

#include "base/error.hpp"
#include "primitives/registry.hpp"
#include "search/comparison.hpp"

namespace primtune {

std::string Slot::name() const {
  return fmt::format("{} {} ({}, {} {})", workload, form, arch.name(), arch.library_name(), series_name(series));
}

std::string Choice::policy_text() const { return policy ? workload.primitive->space(workload).format(*policy) : ""; }

Slot slot_of(const Sourced<Decision>& decision) {
  return {decision.provenance.arch, canonical_name(decision.record.workload), decision.record.form,
          decision.provenance.library.series()};
}

std::map<Slot, Sourced<Decision>> latest_decisions(const std::vector<Sourced<Decision>>& decisions) {
  std::map<Slot, Sourced<Decision>> latest;
  for (const Sourced<Decision>& decision : decisions) {
    latest.insert_or_assign(slot_of(decision), decision);
  }
  return latest;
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
  for (const auto& [slot, decision] : latest_decisions(decisions)) {
    std::string evidence = decision.provenance.card + ": stock stays";
    if (decision.record.is_row) {
      const Comparison comparison = compare(decision.record.comparison);
      evidence = fmt::format("{}: {:.3f}x stock, worst cell {:.3f}x at {}", decision.provenance.card, comparison.score,
                             comparison.worst_cell().speedup, comparison.worst_cell().cell.name());
      evidence += decision.record.reason.empty() ? "" : "; " + decision.record.reason;
    }
    choices.emplace(slot, make_choice(slot, decision.record.is_row ? decision.record.policy : "", evidence,
                                      decision.record.definition));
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
