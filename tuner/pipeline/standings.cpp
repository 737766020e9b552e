#include "pipeline/standings.hpp"

#include "codegen/panel.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace primtune {

std::vector<Form> confirmable_forms(const Session& session, const Workload& workload) {
  std::vector<Form> forms = workload.primitive->forms(session.provenance.library.series());
  forms.resize(session.builder.has_driver() ? forms.size() : 1);
  // The forms of a program that was built with another version of the library may be none of these.
  std::vector<Form> wanted = forms;
  std::erase_if(wanted, [&](const Form& form) { return std::ranges::count(workload.custom->forms, form.name) == 0; });
  return wanted.empty() ? forms : wanted;
}

const Decision* plain_row(const Session& session, const Workload& plain, const Form& form) {
  const Slot slot{session.provenance.arch, canonical_name(plain.name), form.name, session.provenance.library.series()};
  const Decision* newest = nullptr;
  for (const Sourced<Decision>& decision : session.earlier_decisions) {
    if (decision.provenance.card == session.provenance.card && !is_rival(decision.record) &&
        slot_of(decision) == slot) {
      newest = &decision.record;
    }
  }
  return newest != nullptr && newest->is_row ? newest : nullptr;
}

double bar_for(const Session& session, const Workload& workload, const Form& form) {
  const Decision* row = workload.is_native() ? plain_row(session, workload.plain(), form) : nullptr;
  return row != nullptr && row->definition == definition_of(*workload.custom) ? compare(row->comparison).score : 0;
}

std::string build_caveat(const Session& session) {
  return session.builder.has_driver()
             ? ""
             : "confirmed on the JIT build, without " + session.builder.toolchain().driver_name;
}

Standings::Standings(Session& session, Contender& contender)
    : session_(session), contender_(contender), forms_(confirmable_forms(session, contender.task.workload)) {
  const auto& [workload, space] = contender.task;
  const std::string name = canonical_name(workload.name);
  std::ranges::copy_if(session.earlier_decisions, std::back_inserter(earlier_),
                       [&](const auto& decision) { return canonical_name(decision.record.workload) == name; });
  for (const Form& form : forms_) {
    // A form with no row anywhere tries the first form's, unless another card may have turned that down.
    const bool is_known_to_another = std::ranges::any_of(earlier_, [&](const Sourced<Decision>& earlier) {
      return earlier.record.form == form.name && earlier.provenance.card != session.provenance.card;
    });
    const Sourced<Decision>* own = standing_decision(form.name);
    const Sourced<Decision>* decision =
        own != nullptr || is_known_to_another ? own : standing_decision(forms_.front().name);
    if (decision == nullptr || !decision->record.is_row) {
      continue;
    }
    const Policy policy = space.parse(decision->record.policy);
    const Samples& samples = decision->record.comparison;
    if (decision == own && decision->record.workload == workload.name &&
        decision->record.definition == definition_of(*workload.custom) &&
        decision->provenance.is_current_for(session.provenance_of(workload))) {
      verdicts_[form.name] =
          held_to_the_bar(form, {policy, samples, objection(compare(samples), session.search.max_regression)});
    } else {
      unconfirmed_.push_back({&contender, form, policy});
    }
  }
}

// This card's newest decision for this version of the library. A card that has none starts from the row in force, so
// that the row is the first thing it measures; or else from the architecture's row for another version, since a
// card's own best there may hurt a card that will never confirm this one.
const Sourced<Decision>* Standings::standing_decision(const std::string& form) const {
  const Provenance& here = session_.provenance;
  const Panels panels = panels_of(earlier_);
  const auto panel =
      panels.find({here.arch, canonical_name(contender_.task.workload.name), form, here.library.series()});
  if (panel != panels.end() && panel->second.seats.contains(here.card)) {
    return panel->second.seats.at(here.card).own;
  }
  if (panel != panels.end() && !panel->second.row.empty()) {
    return panel->second.evidence().front();
  }
  const Sourced<Decision>* own_elsewhere = nullptr;
  const Sourced<Decision>* elsewhere = nullptr;
  for (const Sourced<Decision>& decision : earlier_) {
    const auto there = panels.find(slot_of(decision));
    if (decision.record.form == form && decision.record.is_row && there != panels.end() &&
        there->second.row == decision.record.policy) {
      (decision.provenance.card == here.card ? own_elsewhere : elsewhere) = &decision;
    }
  }
  if (own_elsewhere != nullptr) {
    return own_elsewhere;
  }
  return panel != panels.end() ? panel->second.seats.begin()->second.own : elsewhere;
}

std::vector<Bid> Standings::bids_for(const Policy& policy) const {
  std::vector<Bid> bids;
  std::ranges::transform(forms_, std::back_inserter(bids),
                         [&](const Form& form) { return Bid{&contender_, form, policy}; });
  return bids;
}

std::vector<Bid> Standings::unconfirmed_rows() const {
  std::vector<Bid> bids = unconfirmed_;
  std::erase_if(bids, [&](const Bid& bid) { return verdicts_.contains(bid.form.name); });
  return bids;
}

std::vector<Bid> Standings::rows() const {
  std::vector<Bid> bids = bids_for({});
  std::erase_if(bids, [&](const Bid& bid) { return !row_score(bid); });
  for (Bid& bid : bids) {
    bid.policy = verdicts_.at(bid.form.name).policy;
  }
  return bids;
}

std::optional<double> Standings::row_score(const Bid& bid) const {
  const auto found = verdicts_.find(bid.form.name);
  if (found == verdicts_.end() || found->second.objection) {
    return std::nullopt;
  }
  return compare(found->second.samples).score;
}

double Standings::bar(const Bid& bid) const { return bar_for(session_, contender_.task.workload, bid.form); }

Verdict Standings::held_to_the_bar(const Form& form, Verdict verdict) const {
  const double bar = bar_for(session_, contender_.task.workload, form);
  if (!verdict.objection && compare(verdict.samples).score <= bar) {
    verdict.objection = fmt::format("{:.3f}x, and the plain row has {:.3f}x", compare(verdict.samples).score, bar);
  }
  return verdict;
}

void Standings::record(const Bid& bid, Verdict verdict) {
  verdict = held_to_the_bar(bid.form, std::move(verdict));
  if (verdict.is_void) {
    session_.progress.note(
        fmt::format("warning: {}: {}. That form is left undecided, and the same command tries it again.",
                    contender_.task.workload.name, verdict.objection.value_or("")));
    has_undecided_form_ = true;
    std::erase_if(forms_, [&](const Form& form) { return form.name == bid.form.name; });
    std::erase_if(unconfirmed_, [&](const Bid& row) { return row.is_for_the_row_of(bid); });
  } else if (!verdict.objection || !verdicts_.contains(bid.form.name)) {
    verdicts_[bid.form.name] = std::move(verdict);
  }
}

Verdict Standings::verdict_for(const Form& form) const {
  if (verdicts_.contains(form.name)) {
    return verdicts_.at(form.name);
  }
  if (!best_raced_) {
    return {{}, {}, session_.search.kind == SearchKind::none ? "there is no row to confirm" : "no other policy worked"};
  }
  // Only the first form was raced, so the samples are not another's.
  const std::string raced_form =
      contender_.task.workload.primitive->forms(session_.provenance.library.series()).front().name;
  return {best_raced_->policy, form.name == raced_form ? best_raced_->samples : Samples{}, best_raced_->objection};
}

std::vector<Decision> Standings::decisions(const std::string& search, bool is_final) {
  // Newer than all before it, even if this machine's clock is behind another's.
  time_ms_ = std::max({now_ms(), time_ms_ + 1, earlier_.empty() ? 0 : earlier_.back().record.time_ms + 1});
  const Space& space = contender_.task.space;
  const std::string caveat = build_caveat(session_);
  std::vector<Decision> decisions;
  for (const Form& form : forms_) {
    if (!is_final && !verdicts_.contains(form.name)) {
      continue;
    }
    const Verdict verdict = verdict_for(form);
    decisions.push_back({.workload = contender_.task.workload.name,
                         .form = form.name,
                         .search = search,
                         .is_row = !verdict.objection,
                         .policy = verdict.policy.empty() ? "" : space.format(verdict.policy),
                         .stock_policy = space.format(contender_.stock.policy),
                         .reason = verdict.objection.value_or(caveat),
                         .comparison = verdict.samples,
                         .copy_rate = session_.device.copy_rate,
                         .time_ms = time_ms_,
                         .definition = definition_of(*contender_.task.workload.custom)});
  }
  return decisions;
}

} // namespace primtune
