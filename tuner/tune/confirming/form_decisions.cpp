#include "tune/confirming/form_decisions.hpp"

#include "select/selection.hpp"

#include <utility>

namespace primtune {

FormDecisions::FormDecisions(const Tuning& tuning)
    : tuning_(tuning), session_(tuning.session), calls_(session_.confirmable_calls(tuning.workload())) {
  const Workload& workload = tuning.workload();
  const std::string name = workload.row_name();
  std::ranges::copy_if(session_.earlier_decisions, std::back_inserter(earlier_),
                       [&](const auto& decision) { return canonical_name(decision.record.workload) == name; });
  for (const Call& call : calls_) {
    // A form with no row anywhere tries the first form's, unless another card may have turned that down.
    const bool is_known_to_another = std::ranges::any_of(earlier_, [&](const Sourced<Decision>& earlier) {
      return earlier.record.form == call.form.name && earlier.provenance.card != session_.provenance.card;
    });
    const Sourced<Decision>* own = starting_point(call);
    const Sourced<Decision>* start = own != nullptr || is_known_to_another ? own : starting_point(calls_.front());
    if (start == nullptr || !start->record.is_row) {
      continue;
    }
    const Choice choice{call, parse_row(workload, start->record.policy)};
    const Samples& samples = start->record.comparison;
    if (start == own && own->record.workload == workload.name() &&
        own->record.definition == definition_of(*workload.custom) &&
        own->provenance.is_current_for(session_.provenance_of(workload))) {
      record(call, tuning.decision(choice, samples, objection(compare(samples), session_.search.max_regression)));
    } else {
      unconfirmed_.push_back(choice);
    }
  }
}

// This card's newest decision for this version of the library. A card that has none starts from the row in force, so
// that the row is the first thing it measures; or else from the architecture's row for another version, since a
// card's own best there may hurt a card that will never confirm this one.
const Sourced<Decision>* FormDecisions::starting_point(const Call& call) const {
  const std::string& card = session_.provenance.card;
  const Selections selections = select_rows(earlier_);
  const auto here = selections.find(session_.key_of(call));
  if (here != selections.end() && here->second.cards.contains(card)) {
    return here->second.cards.at(card).own;
  }
  if (here != selections.end() && !here->second.row.empty()) {
    return here->second.evidence().front();
  }
  const Sourced<Decision>* own_elsewhere = nullptr;
  const Sourced<Decision>* elsewhere = nullptr;
  for (const Sourced<Decision>& decision : earlier_) {
    const auto there = selections.find(RowKey::of(decision));
    if (decision.record.form == call.form.name && decision.record.is_row && there != selections.end() &&
        there->second.row == decision.record.policy) {
      (decision.provenance.card == card ? own_elsewhere : elsewhere) = &decision;
    }
  }
  if (own_elsewhere != nullptr) {
    return own_elsewhere;
  }
  return here != selections.end() ? here->second.cards.begin()->second.own : elsewhere;
}

std::vector<Choice> FormDecisions::all_with(const Row& row) const {
  return mapped(calls_, [&](const Call& call) { return Choice{call, row}; });
}

std::vector<Choice> FormDecisions::unconfirmed_rows() const {
  std::vector<Choice> choices = unconfirmed_;
  std::erase_if(choices, [&](const Choice& choice) { return decided_.contains(choice.call.form.name); });
  return choices;
}

std::vector<Choice> FormDecisions::rows() const {
  std::vector<Choice> choices;
  for (const Call& call : calls_) {
    if (row_score(call)) {
      choices.push_back({call, parse_row(call.workload, decided_.at(call.form.name).policy)});
    }
  }
  return choices;
}

std::optional<double> FormDecisions::row_score(const Call& call) const {
  const auto found = decided_.find(call.form.name);
  if (found == decided_.end() || !found->second.is_row) {
    return std::nullopt;
  }
  return compare(found->second.comparison).score;
}

void FormDecisions::record(const Call& call, std::optional<Decision> decision) {
  if (!decision) {
    has_undecided_form_ = true;
    std::erase(calls_, call);
    std::erase_if(unconfirmed_, [&](const Choice& choice) { return choice.call == call; });
    return;
  }
  if (const double plain = session_.score_to_beat(call);
      decision->is_row && compare(decision->comparison).score <= plain) {
    decision->is_row = false;
    decision->reason =
        fmt::format("{:.3f}x, and the plain row has {:.3f}x", compare(decision->comparison).score, plain);
  }
  if (decision->is_row || !decided_.contains(call.form.name)) {
    decided_[call.form.name] = std::move(*decision);
  }
}

Decision FormDecisions::unconfirmed_decision(const Call& call) const {
  if (!fallback_) {
    return tuning_.decision(
        {call}, {}, session_.search.kind == SearchKind::none ? "there is no row to confirm" : "no other policy worked");
  }
  Decision decision = *fallback_;
  // Only one form was raced, so its samples are not another's.
  if (std::exchange(decision.form, call.form.name) != call.form.name) {
    decision.comparison.clear();
  }
  return decision;
}

std::vector<Decision> FormDecisions::decisions(const std::string& search, bool is_final) {
  // Newer than all before it, even if this machine's clock is behind another's.
  time_ms_ = std::max({now_ms(), time_ms_ + 1, earlier_.empty() ? 0 : earlier_.back().record.time_ms + 1});
  std::vector<Decision> all;
  for (const Call& call : calls_) {
    if (const auto found = decided_.find(call.form.name); is_final || found != decided_.end()) {
      Decision& decision = all.emplace_back(found != decided_.end() ? found->second : unconfirmed_decision(call));
      decision.origin = {search};
      decision.time_ms = time_ms_;
    }
  }
  return all;
}

} // namespace primtune
