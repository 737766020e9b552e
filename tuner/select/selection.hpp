// From the decisions of several models of card to the one row of their architecture.
#pragma once

#include "select/row_key.hpp"

namespace primtune {

// What one model of card knows of a call.
struct CardResults {
  const Sourced<Decision>* own = nullptr; // its newest decision
  // By policy, the newest comparison of a production build with stock that is current for that decision.
  std::map<std::string, const Sourced<Decision>*> measured;

  // Null if it has not measured the policy.
  [[nodiscard]] const Decision* on(const std::string& policy) const;
};

// The row of a call, and the models of card that it was selected for. It points into the decisions that it was made
// from.
struct Selection {
  Call call;
  std::map<std::string, CardResults> cards;
  std::string row;         // as it is stored; empty for none
  std::string definition;  // of the newest decision; what was measured under another does not count
  bool is_outdone = false; // it has no row only because size classes would hide a plain row that is faster

  // The cards' own rows, and the architecture's.
  [[nodiscard]] std::set<std::string> candidates() const;
  [[nodiscard]] Strings best_on(const std::string& policy) const;
  [[nodiscard]] Strings regresses_on(const std::string& policy) const;
  [[nodiscard]] Strings unmeasured_on(const std::string& policy) const;
  // The geometric mean over the cards that have timed it. At least one has.
  [[nodiscard]] double score(const std::string& policy) const;

  // The cards that have yet to measure a policy which, by what the others found, would be a better row.
  [[nodiscard]] std::set<std::string> awaited() const;
  // The records that the row rests on, one for each card.
  [[nodiscard]] std::vector<const Sourced<Decision>*> evidence() const;
  [[nodiscard]] Selection without(const std::string& card) const;
};

using Selections = std::map<RowKey, Selection>;

// What a call takes where it has no row.
inline std::string without_a_row(const Workload& workload) { return workload.opt_in == nullptr ? "stock" : "plain"; }

// What a heading adds for the workload's kind of build, as in ", with PRIMTUNE_NATIVE".
inline std::string build_words(const Workload& workload) {
  return workload.opt_in == nullptr ? "" : ", with " + workload.opt_in->macro;
}

// With one card, the row is its own. With more, it is the policy with the best score among those that all have
// measured, that regress on none, and that clearly beat stock on one. `decisions` are oldest first.
Selections select_rows(const Decisions& decisions);
Selections select_rows(Decisions&& decisions) = delete;

template <typename Record> void keep_one_card(std::vector<Sourced<Record>>& records, const std::string& card) {
  std::erase_if(records, [&](const Sourced<Record>& record) { return record.provenance.card != card; });
}

// The decisions of the one model that `name` is, or is a part of, in any case; or all, if it is empty.
Decisions of_card(Decisions decisions, const std::string& name);

} // namespace primtune
