#include "codegen/panel.hpp"

#include "base/error.hpp"
#include "search/comparison.hpp"

#include <algorithm>
#include <cmath>

namespace primtune {
namespace {

template <class Test> Strings cards_where(const Panel& panel, Test test) {
  Strings cards;
  for (const auto& [card, seat] : panel.seats) {
    if (test(seat)) {
      cards.push_back(card);
    }
  }
  return cards;
}

Seat seat_from(const std::vector<const Sourced<Decision>*>& history, const std::string& definition) {
  Seat seat;
  for (const Sourced<Decision>* decision : history) {
    seat.own = is_rival(decision->record) ? seat.own : decision;
  }
  if (seat.own == nullptr || seat.own->record.definition != definition) {
    return seat;
  }
  for (const Sourced<Decision>* decision : history) {
    const Decision& record = decision->record;
    if (record.definition != definition || !decision->provenance.is_current_for(seat.own->provenance)) {
      continue;
    }
    if (record.is_row || is_rival(record)) {
      seat.measured[record.policy] = decision;
    } else {
      // It may be a withdrawal, so what came before is void; but it may only have been screened, so it proves nothing.
      seat.measured.erase(record.policy);
    }
  }
  return seat;
}

bool clearly_wins_somewhere(const Panel& panel, const std::string& policy) {
  // Its cells were judged when it was measured, by that run's limit.
  constexpr double any_slowdown = 1;
  return std::ranges::any_of(panel.seats, [&](const auto& entry) {
    const Decision& found = *entry.second.on(policy);
    return !is_rival(found) || !objection(compare(found.comparison), any_slowdown);
  });
}

std::string row_of(const Panel& panel) {
  if (panel.seats.empty()) {
    return {};
  }
  const Seat& first = panel.seats.begin()->second;
  if (panel.seats.size() == 1) {
    return first.on(first.own->record.policy) != nullptr && first.own->record.is_row ? first.own->record.policy : "";
  }
  std::string row;
  for (const auto& [policy, decision] : first.measured) {
    if (panel.unmeasured_on(policy).empty() && panel.regresses_on(policy).empty() &&
        clearly_wins_somewhere(panel, policy) && (row.empty() || panel.score(policy) > panel.score(row))) {
      row = policy;
    }
  }
  return row;
}

// By the cards that have timed both, on the same cells.
bool is_outdone(const Panel& native, const Panel& plain) {
  if (native.row.empty() || plain.row.empty() || native.definition != plain.definition) {
    return false;
  }
  double lead = 0;
  for (const auto& [card, seat] : native.seats) {
    if (plain.seats.contains(card)) {
      lead += std::log(compare(plain.seats.at(card).on(plain.row)->comparison).score /
                       compare(seat.on(native.row)->comparison).score);
    }
  }
  return lead > 0;
}

} // namespace

const Decision* Seat::on(const std::string& policy) const {
  const auto found = measured.find(policy);
  return found == measured.end() ? nullptr : &found->second->record;
}

std::set<std::string> Panel::candidates() const {
  std::set<std::string> policies{row};
  for (const auto& [card, seat] : seats) {
    policies.insert(seat.own->record.is_row ? seat.own->record.policy : "");
  }
  policies.erase("");
  return policies;
}

Strings Panel::best_on(const std::string& policy) const {
  return cards_where(*this,
                     [&](const Seat& seat) { return seat.own->record.is_row && seat.own->record.policy == policy; });
}

Strings Panel::regresses_on(const std::string& policy) const {
  return cards_where(*this, [&](const Seat& seat) { return seat.on(policy) != nullptr && !seat.on(policy)->is_row; });
}

Strings Panel::unmeasured_on(const std::string& policy) const {
  return cards_where(*this, [&](const Seat& seat) { return seat.on(policy) == nullptr; });
}

double Panel::score(const std::string& policy) const {
  double logs = 0;
  double count = 0;
  for (const auto& [card, seat] : seats) {
    if (const Decision* found = seat.on(policy); found != nullptr && !found->comparison.empty()) {
      logs += std::log(compare(found->comparison).score);
      ++count;
    }
  }
  return std::exp(logs / count);
}

std::set<std::string> Panel::awaited() const {
  std::set<std::string> cards;
  for (const std::string& policy : candidates()) {
    const Strings absent = unmeasured_on(policy);
    if (absent.empty() || absent.size() == seats.size() || !regresses_on(policy).empty()) {
      continue;
    }
    Panel others = *this;
    std::ranges::for_each(absent, [&](const std::string& card) { others.seats.erase(card); });
    if (row.empty() || others.score(policy) > others.score(row)) {
      cards.insert(absent.begin(), absent.end());
    }
  }
  return cards;
}

std::vector<const Sourced<Decision>*> Panel::evidence() const {
  std::vector<const Sourced<Decision>*> records;
  for (const auto& [card, seat] : seats) {
    if (!row.empty()) {
      records.push_back(seat.measured.at(row));
    }
  }
  return records;
}

Panel Panel::without(const std::string& card) const {
  Panel others = *this;
  others.seats.erase(card);
  others.row = row_of(others);
  return others;
}

Panels panels_of(const std::vector<Sourced<Decision>>& decisions) {
  std::map<std::pair<Slot, std::string>, std::vector<const Sourced<Decision>*>> histories;
  Panels panels;
  for (const Sourced<Decision>& decision : decisions) {
    const Slot slot = slot_of(decision);
    histories[{slot, decision.provenance.card}].push_back(&decision);
    if (!is_rival(decision.record)) {
      panels[slot].definition = decision.record.definition;
    }
  }
  for (const auto& [key, history] : histories) {
    const auto panel = panels.find(key.first);
    if (Seat seat = panel == panels.end() ? Seat{} : seat_from(history, panel->second.definition);
        seat.own != nullptr) {
      panel->second.seats.emplace(key.second, std::move(seat));
    }
  }
  for (auto& [slot, panel] : panels) {
    panel.row = row_of(panel);
  }
  for (auto& [slot, panel] : panels) {
    const auto plain = is_native_name(slot.workload) ? panels.find(slot.plain()) : panels.end();
    if (plain != panels.end() && is_outdone(panel, plain->second)) {
      panel.row.clear();
      panel.is_outdone = true;
    }
  }
  return panels;
}

std::vector<Sourced<Decision>> of_card(std::vector<Sourced<Decision>> decisions, const std::string& name) {
  if (name.empty()) {
    return decisions;
  }
  std::set<std::string> cards;
  for (const Sourced<Decision>& decision : decisions) {
    cards.insert(decision.provenance.card);
  }
  Strings whole;
  Strings partial;
  for (const std::string& card : cards) {
    if (lower(card).find(lower(name)) != std::string::npos) {
      (card.size() == name.size() ? whole : partial).push_back(card);
    }
  }
  const Strings matches = cards.contains(name) ? Strings{name} : (whole.empty() ? partial : whole);
  if (matches.empty()) {
    throw bad_input("--card {}: the results have no such card; they have: {}", printable(name),
                    cards.empty() ? "none" : printable(join({cards.begin(), cards.end()}, ", ")));
  }
  if (matches.size() > 1) {
    throw bad_input("--card {} could be any of: {}; give more of the name", printable(name),
                    printable(join(matches, ", ")));
  }
  std::erase_if(decisions, [&](const Sourced<Decision>& decision) { return decision.provenance.card != matches[0]; });
  return decisions;
}

} // namespace primtune
