// From the decisions of several models of card to the one row of their architecture.
#pragma once

#include "codegen/rows.hpp"

#include <set>

namespace primtune {

// The `search` of a record that decides nothing, and only says how another card's or version's winner did on this one.
// Its `is_row` says that the policy does not regress here.
inline constexpr std::string_view rival_search = "rival";
// Added to the `search` of a decision when such a winner takes its place.
inline constexpr std::string_view adopted_suffix = "+rival";

inline bool is_rival(const Decision& decision) { return decision.search == rival_search; }

// What one model of card knows of a slot.
struct Seat {
  const Sourced<Decision>* own = nullptr; // its newest decision
  // By policy, the newest comparison of a production build with stock that is current for that decision.
  std::map<std::string, const Sourced<Decision>*> measured;

  // Null if it has not measured the policy.
  [[nodiscard]] const Decision* on(const std::string& policy) const;
};

// The models of card that have a decision for a slot. It points into the decisions that it was made from.
struct Panel {
  std::map<std::string, Seat> seats; // by card
  std::string row;                   // empty for stock
  std::string definition;            // of the newest decision; what was measured under another does not count
  bool is_outdone = false;           // it has no row only because size classes would hide a plain row that is faster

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
  [[nodiscard]] Panel without(const std::string& card) const;
};

using Panels = std::map<Slot, Panel>;

// With one card, the row is its own. With more, it is the policy with the best score among those that all have
// measured, that regress on none, and that clearly beat stock on one. `decisions` are oldest first.
Panels panels_of(const std::vector<Sourced<Decision>>& decisions);
Panels panels_of(std::vector<Sourced<Decision>>&& decisions) = delete;

// The decisions of the one model that `name` is, or is a part of, in any case; or all, if it is empty.
std::vector<Sourced<Decision>> of_card(std::vector<Sourced<Decision>> decisions, const std::string& name);

} // namespace primtune
