#include "pipeline/rivals.hpp"

#include "base/parallel.hpp"
#include "codegen/panel.hpp"
#include "pipeline/cohorts.hpp"
#include "pipeline/workload_tuner.hpp"
#include "primitives/registry.hpp"

#include <algorithm>

namespace primtune {
namespace {

// A form's own decision, and the policies that it has yet to measure.
struct Rivalry {
  Form form;
  Decision own;
  Strings policies;
};

using Rivalries = std::map<const Task*, std::vector<Rivalry>>;

const Seat* seat_in(const Panels& panels, const Slot& slot, const std::string& card) {
  const auto found = panels.find(slot);
  return found == panels.end() || !found->second.seats.contains(card) ? nullptr : &found->second.seats.at(card);
}

// What a card brings from one version to another. Its own best needs another card there to hold it in check.
const Decision* carried_from(const Panel& panel, const Seat& seat, bool is_alone) {
  if (is_alone) {
    return panel.row.empty() ? nullptr : seat.on(panel.row);
  }
  return seat.own->record.is_row ? &seat.own->record : nullptr;
}

// As things stood before the run, which may have dated this version's decision anew without trying them.
std::set<std::string> newer_rows_elsewhere(const Panels& before, const Slot& slot, const std::string& card,
                                           bool is_alone) {
  const Seat* here = seat_in(before, slot, card);
  std::set<std::string> policies;
  for (const auto& [other, panel] : before) {
    const Seat* there = other != slot && other.on(slot.series) == slot ? seat_in(before, other, card) : nullptr;
    const Decision* row = there == nullptr ? nullptr : carried_from(panel, *there, is_alone);
    if (row != nullptr && (here == nullptr || row->time_ms > here->own->record.time_ms)) {
      policies.insert(row->policy);
    }
  }
  return policies;
}

Rivalries find_rivalries(const Session& session, const std::vector<Task>& tasks, const Panels& panels) {
  const Provenance& here = session.provenance;
  const Panels before = session.search.kind == SearchKind::none ? panels_of(session.earlier_decisions) : Panels{};
  Rivalries rivalries;
  std::set<Slot> seen; // twins share one
  for (const Task& task : tasks) {
    const std::string definition = definition_of(*task.workload.custom);
    for (const Form& form : confirmable_forms(session, task.workload)) {
      const Slot slot{here.arch, canonical_name(task.workload.name), form.name, here.library.series()};
      const Seat* seat = seat_in(panels, slot, here.card);
      if (seat == nullptr || !seat->own->provenance.is_current_for(session.provenance_of(task.workload)) ||
          seat->own->record.definition != definition || panels.at(slot).definition != definition ||
          !seen.insert(slot).second) {
        continue;
      }
      std::set<std::string> policies = newer_rows_elsewhere(before, slot, here.card, panels.at(slot).seats.size() == 1);
      policies.erase(seat->own->record.policy);
      policies.merge(panels.at(slot).candidates());
      // The row that the others agreed on need not be the best of any.
      policies.merge(panels.at(slot).without(here.card).candidates());
      std::erase_if(policies, [&](const std::string& policy) { return seat->on(policy) != nullptr; });
      if (!policies.empty()) {
        rivalries[&task].push_back({form, seat->own->record, {policies.begin(), policies.end()}});
      }
    }
  }
  return rivalries;
}

// One cohort's rivals. The first of each form share an nvcc build, as do the second, and so on.
class RivalTrials {
public:
  RivalTrials(Session& session, const Cohort& cohort, const Rivalries& rivalries)
      : session_(session), contenders_(cohort.size()) {
    parallel_for(cohort.size(), cohort.size(), [&](std::size_t i) {
      const Workload& workload = cohort[i]->workload;
      // NOLINTNEXTLINE(modernize-make-unique): a journal cannot be moved
      contenders_[i].reset(
          new Contender{*cohort[i], stock_and_fixture(session.builder, workload), {session, workload}});
    });
    for (const auto& contender : contenders_) {
      for (const Rivalry& rivalry : rivalries.at(&contender->task)) {
        entries_.push_back({contender.get(), &rivalry});
      }
    }
  }

  // What it found, undated.
  std::vector<Decision> run() {
    const std::vector<Lineup> lineups = build_lineups();
    for (Entry& entry : entries_) {
      for (std::size_t rank = 0; rank < entry.rivalry->policies.size(); ++rank) {
        judge_rival(entry, rank, lineups[rank], lineups.back());
      }
    }
    adopt_winners(lineups);
    return found_;
  }

  [[nodiscard]] bool has_failure() const { return has_failure_; }

private:
  struct Entry {
    Contender* contender;
    const Rivalry* rivalry;
    // The rival that may replace the form's own decision: its rank, its place in `found_`, and its score.
    std::optional<std::size_t> best_rank;
    std::size_t best_record = 0;
    double best_score = 0;

    [[nodiscard]] Bid bid(const std::string& policy) const {
      return {contender, rivalry->form, contender->task.space.parse(policy)};
    }
  };

  // One for each rank, and then stock's.
  [[nodiscard]] std::vector<Lineup> build_lineups() const {
    std::vector<std::vector<Bid>> ranks;
    std::vector<Bid> stock;
    for (const Entry& entry : entries_) {
      const Strings& policies = entry.rivalry->policies;
      ranks.resize(std::max(ranks.size(), policies.size()));
      for (std::size_t rank = 0; rank < policies.size(); ++rank) {
        ranks[rank].push_back(entry.bid(policies[rank]));
      }
      stock.push_back({entry.contender, entry.rivalry->form, entry.contender->stock.policy});
    }
    std::vector<Lineup> lineups;
    std::vector<std::size_t> needed;
    for (const std::vector<Bid>& bids : ranks) {
      if (!std::ranges::all_of(bids, [&](const Bid& bid) { return was_judged(session_, bid); })) {
        needed.push_back(lineups.size());
      }
      lineups.emplace_back(session_, bids);
    }
    lineups.emplace_back(session_, stock, Lineup::Policies::stock);
    if (!needed.empty()) {
      needed.push_back(ranks.size());
      parallel_for(needed.size(), needed.size(), [&](std::size_t i) { lineups[needed[i]].build_ahead(); });
    }
    return lineups;
  }

  void judge_rival(Entry& entry, std::size_t rank, const Lineup& lineup, const Lineup& stock) {
    const std::string& name = entry.contender->task.workload.name;
    const Decision& own = entry.rivalry->own;
    const std::string& policy = entry.rivalry->policies[rank];
    const Verdict verdict = judge_against_stock(session_, entry.bid(policy), lineup, stock);
    if (verdict.is_void) {
      session_.progress.note(fmt::format("warning: {}: {}. A winner from elsewhere is left unmeasured, and the same "
                                         "command tries it again.",
                                         name, verdict.objection.value_or("")));
      has_failure_ = true;
      return;
    }
    const std::optional<std::string> harm = verdict.samples.empty()
                                                ? verdict.objection
                                                : regression(compare(verdict.samples), session_.search.max_regression);
    Decision& record = found_.emplace_back(own);
    record.workload = name;
    record.search = rival_search;
    record.is_row = !harm;
    record.policy = policy;
    record.reason = harm.value_or(build_caveat(session_));
    record.comparison = verdict.samples;
    record.copy_rate = session_.device.copy_rate;

    // A duel costs a build, and is not worth one unless the rival may win it.
    const double to_beat = std::max({entry.best_score, own.is_row ? compare(own.comparison).score * duel_margin : 0,
                                     bar_for(session_, entry.contender->task.workload, entry.rivalry->form)});
    if (!verdict.objection && own.workload == name && compare(verdict.samples).score > to_beat) {
      entry.best_rank = rank;
      entry.best_record = found_.size() - 1;
      entry.best_score = compare(verdict.samples).score;
    }
  }

  void adopt_winners(const std::vector<Lineup>& lineups) {
    std::vector<Bid> rows;
    for (const Entry& entry : entries_) {
      if (entry.best_rank && entry.rivalry->own.is_row) {
        rows.push_back(entry.bid(entry.rivalry->own.policy));
      }
    }
    const Lineup incumbents(session_, rows);
    for (const Entry& entry : entries_) {
      if (!entry.best_rank) {
        continue;
      }
      const Decision& own = entry.rivalry->own;
      Decision& record = found_[entry.best_record];
      if (!own.is_row || wins_duel(session_, entry.bid(record.policy), lineups[*entry.best_rank], incumbents)) {
        record.search = own.search + std::string(own.search.ends_with(adopted_suffix) ? "" : adopted_suffix);
      } else if (const Verdict verdict =
                     judge_against_stock(session_, entry.bid(record.policy), lineups[*entry.best_rank], lineups.back());
                 verdict.objection) {
        record.is_row = false;
        record.reason = *verdict.objection;
        record.comparison = verdict.samples;
      }
    }
  }

  Session& session_;
  std::vector<std::unique_ptr<Contender>> contenders_;
  std::vector<Entry> entries_;
  std::vector<Decision> found_;
  bool has_failure_ = false;
};

} // namespace

bool measure_rivals(Session& session, const std::vector<Task>& tasks) {
  const Provenance& here = session.provenance;
  if (std::ranges::all_of(session.earlier_decisions, [&](const Sourced<Decision>& decision) {
        return decision.provenance.card == here.card && decision.provenance.library.series() == here.library.series();
      })) {
    return true;
  }
  const std::vector<Sourced<Decision>> decisions = session.store.decisions();
  const Rivalries rivalries = find_rivalries(session, tasks, panels_of(decisions));
  if (rivalries.empty()) {
    return true;
  }
  std::vector<const Task*> due;
  std::ranges::transform(rivalries, std::back_inserter(due), [](const auto& entry) { return entry.first; });
  session.progress.note(fmt::format("measuring winners from other cards or versions, for {} workload(s)", due.size()));

  const std::vector<Cohort> cohorts = make_cohorts(due, here.library.series());
  std::mutex mutex;
  std::int64_t time_ms = decisions.back().record.time_ms;
  bool has_failure = false;
  parallel_for(cohorts.size(), cohorts.size(), [&](std::size_t i) {
    RivalTrials trials(session, cohorts[i], rivalries);
    std::vector<Decision> found = trials.run();
    const std::scoped_lock lock(mutex);
    // Newer than all before it, even if this machine's clock is behind another's.
    time_ms = std::max(now_ms(), time_ms + 1);
    const Provenance own = session.provenance_of(cohorts[i].front()->workload);
    for (Decision& decision : found) {
      decision.time_ms = time_ms;
      session.earlier_decisions.push_back({own, decision}); // a search may follow
    }
    session.store.add({{own, {}, found}});
    has_failure = has_failure || trials.has_failure();
  });
  return !has_failure;
}

} // namespace primtune
