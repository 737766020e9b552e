#include "select/selection.hpp"

#include "search/comparison.hpp"

#include <cmath>

namespace primtune {
namespace {

template <class Test> Strings cards_where(const Selection& selection, Test test) {
  Strings cards;
  for (const auto& [card, results] : selection.cards) {
    if (test(results)) {
      cards.push_back(card);
    }
  }
  return cards;
}

CardResults results_from(const std::vector<const Sourced<Decision>*>& history, const std::string& definition) {
  CardResults results;
  for (const Sourced<Decision>* decision : history) {
    results.own = decision->record.is_cross_check() ? results.own : decision;
  }
  if (results.own == nullptr || results.own->record.definition != definition) {
    return results;
  }
  for (const Sourced<Decision>* decision : history) {
    const Decision& record = decision->record;
    if (record.definition != definition || !decision->provenance.is_current_for(results.own->provenance)) {
      continue;
    }
    if (record.is_row || record.is_cross_check()) {
      results.measured[record.policy] = decision;
    } else {
      // The card may have withdrawn this row, so its earlier result no longer counts. The policy may also just have
      // lost in
      // screening, which does not show that it regresses, so it counts as unmeasured.
      results.measured.erase(record.policy);
    }
  }
  return results;
}

bool clearly_wins_somewhere(const Selection& selection, const std::string& policy) {
  // Its cells were judged when it was measured, by that run's limit.
  constexpr double any_slowdown = 1;
  return std::ranges::any_of(selection.cards, [&](const auto& entry) {
    const Decision& found = *entry.second.on(policy);
    return !found.is_cross_check() || !objection(compare(found.comparison), any_slowdown);
  });
}

std::string row_of(const Selection& selection) {
  if (selection.cards.empty()) {
    return {};
  }
  const CardResults& first = selection.cards.begin()->second;
  if (selection.cards.size() == 1) {
    return first.on(first.own->record.policy) != nullptr && first.own->record.is_row ? first.own->record.policy : "";
  }
  std::string row;
  for (const auto& [policy, decision] : first.measured) {
    if (selection.unmeasured_on(policy).empty() && selection.regresses_on(policy).empty() &&
        clearly_wins_somewhere(selection, policy) && (row.empty() || selection.score(policy) > selection.score(row))) {
      row = policy;
    }
  }
  return row;
}

// By the cards that have timed both, on the same cells.
bool is_outdone(const Selection& classes, const Selection& plain) {
  if (classes.row.empty() || plain.row.empty() || classes.definition != plain.definition) {
    return false;
  }
  double lead = 0;
  for (const auto& [card, results] : classes.cards) {
    if (plain.cards.contains(card)) {
      lead += std::log(compare(plain.cards.at(card).on(plain.row)->comparison).score /
                       compare(results.on(classes.row)->comparison).score);
    }
  }
  return lead > 0;
}

} // namespace

const Decision* CardResults::on(const std::string& policy) const {
  const auto found = measured.find(policy);
  return found == measured.end() ? nullptr : &found->second->record;
}

std::set<std::string> Selection::candidates() const {
  std::set<std::string> policies{row};
  for (const auto& [card, results] : cards) {
    policies.insert(results.own->record.is_row ? results.own->record.policy : "");
  }
  policies.erase("");
  return policies;
}

Strings Selection::best_on(const std::string& policy) const {
  return cards_where(*this, [&](const CardResults& results) {
    return results.own->record.is_row && results.own->record.policy == policy;
  });
}

Strings Selection::regresses_on(const std::string& policy) const {
  return cards_where(
      *this, [&](const CardResults& results) { return results.on(policy) != nullptr && !results.on(policy)->is_row; });
}

Strings Selection::unmeasured_on(const std::string& policy) const {
  return cards_where(*this, [&](const CardResults& results) { return results.on(policy) == nullptr; });
}

double Selection::score(const std::string& policy) const {
  double logs = 0;
  double count = 0;
  for (const auto& [card, results] : cards) {
    if (const Decision* found = results.on(policy); found != nullptr && !found->comparison.empty()) {
      logs += std::log(compare(found->comparison).score);
      ++count;
    }
  }
  return std::exp(logs / count);
}

std::set<std::string> Selection::awaited() const {
  std::set<std::string> due;
  for (const std::string& policy : candidates()) {
    const Strings absent = unmeasured_on(policy);
    if (absent.empty() || absent.size() == cards.size() || !regresses_on(policy).empty()) {
      continue;
    }
    Selection others = *this;
    std::ranges::for_each(absent, [&](const std::string& card) { others.cards.erase(card); });
    if (row.empty() || others.score(policy) > others.score(row)) {
      due.insert(absent.begin(), absent.end());
    }
  }
  return due;
}

std::vector<const Sourced<Decision>*> Selection::evidence() const {
  std::vector<const Sourced<Decision>*> records;
  for (const auto& [card, results] : cards) {
    if (!row.empty()) {
      records.push_back(results.measured.at(row));
    }
  }
  return records;
}

Selection Selection::without(const std::string& card) const {
  Selection others = *this;
  others.cards.erase(card);
  others.row = row_of(others);
  return others;
}

Selections select_rows(const Decisions& decisions) {
  std::map<std::pair<RowKey, std::string>, std::vector<const Sourced<Decision>*>> histories;
  Selections selections;
  for (const Sourced<Decision>& decision : decisions) {
    const RowKey key = RowKey::of(decision);
    histories[{key, decision.provenance.card}].push_back(&decision);
    if (!decision.record.is_cross_check()) {
      selections[key].definition = decision.record.definition;
    }
  }
  for (const auto& [place, history] : histories) {
    const auto selection = selections.find(place.first);
    if (CardResults results =
            selection == selections.end() ? CardResults{} : results_from(history, selection->second.definition);
        results.own != nullptr) {
      selection->second.cards.emplace(place.second, std::move(results));
    }
  }
  for (auto& [key, selection] : selections) {
    selection.call = key.call(selection.definition);
    selection.row = row_of(selection);
  }
  for (auto& [key, selection] : selections) {
    const Workload& workload = selection.call.workload;
    const auto plain = selections.find(RowKey::of(key.arch, key.series, selection.call.plain()));
    if (workload.opt_in != nullptr && plain != selections.end() && is_outdone(selection, plain->second)) {
      selection.row.clear();
      selection.is_outdone = true;
    }
  }
  return selections;
}

Decisions of_card(Decisions decisions, const std::string& name) {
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
  keep_one_card(decisions, matches[0]);
  return decisions;
}

} // namespace primtune
