#include "tune/confirming/cross_checks.hpp"

#include "base/parallel.hpp"
#include "select/selection.hpp"
#include "tune/cohorts.hpp"
#include "tune/confirming/confirmation.hpp"

#include <ranges>

namespace primtune {
namespace {

// A call's own decision, and the winners from elsewhere that this card has yet to measure.
struct DueCall {
  Call call;
  Decision own;
  std::vector<Choice> winners;
};

using DueCalls = std::map<const Task*, std::vector<DueCall>>;

const CardResults* results_in(const Selections& selections, const RowKey& key, const std::string& card) {
  const auto found = selections.find(key);
  return found == selections.end() || !found->second.cards.contains(card) ? nullptr : &found->second.cards.at(card);
}

// The row that a card takes from one version to try on another. If no other card has measured that other version, it is
// the row that all cards share, since nothing there would show that this card's own best hurts them.
const Decision* carried_from(const Selection& selection, const CardResults& results, bool is_alone) {
  if (is_alone) {
    return selection.row.empty() ? nullptr : results.on(selection.row);
  }
  return results.own->record.is_row ? &results.own->record : nullptr;
}

// The rows that this card has found on other versions since it decided this one. `before` is from the start of the run,
// because confirming gives this version's decision a new date without trying those rows.
std::set<std::string> newer_rows_elsewhere(const Selections& before, const RowKey& key, const std::string& card,
                                           bool is_alone) {
  const CardResults* here = results_in(before, key, card);
  std::set<std::string> policies;
  for (const auto& [other, selection] : before) {
    const CardResults* there = other != key && other.on(key.series) == key ? results_in(before, other, card) : nullptr;
    const Decision* row = there == nullptr ? nullptr : carried_from(selection, *there, is_alone);
    if (row != nullptr && (here == nullptr || row->time_ms > here->own->record.time_ms)) {
      policies.insert(row->policy);
    }
  }
  return policies;
}

DueCalls find_due_calls(const Session& session, const std::vector<Task>& tasks, const Selections& selections) {
  const std::string& card = session.provenance.card;
  const Selections before =
      session.search.kind == SearchKind::none ? select_rows(session.earlier_decisions) : Selections{};
  DueCalls all;
  std::set<RowKey> seen; // twins share one
  for (const Task& task : tasks) {
    const std::string definition = definition_of(*task.workload.custom);
    for (const Call& call : session.confirmable_calls(task.workload)) {
      const RowKey key = session.key_of(call);
      const CardResults* results = results_in(selections, key, card);
      if (results == nullptr || !results->own->provenance.is_current_for(session.provenance_of(task.workload)) ||
          results->own->record.definition != definition || selections.at(key).definition != definition ||
          !seen.insert(key).second) {
        continue;
      }
      const Selection& selection = selections.at(key);
      std::set<std::string> policies = newer_rows_elsewhere(before, key, card, selection.cards.size() == 1);
      policies.erase(results->own->record.policy);
      policies.merge(selection.candidates());
      // The row that the others agreed on need not be the best of any.
      policies.merge(selection.without(card).candidates());
      DueCall due{call, results->own->record};
      for (const std::string& policy : policies) {
        if (results->on(policy) == nullptr) {
          due.winners.push_back({call, parse_row(task.workload, policy)});
        }
      }
      if (!due.winners.empty()) {
        all[&task].push_back(due);
      }
    }
  }
  return all;
}

// One cohort's cross-checks. The first winners of each call share a build, as do the second, and so on.
class CrossChecks {
public:
  CrossChecks(Session& session, const Cohort& cohort, const DueCalls& due)
      : session_(session), tunings_(cohort.size()), stock_(session.builder) {
    parallel_for(cohort.size(), cohort.size(),
                 [&](std::size_t i) { tunings_[i] = std::make_unique<Tuning>(session, *cohort[i]); });
    for (const auto& tuning : tunings_) {
      for (const DueCall& each : due.at(&tuning->task)) {
        entries_.push_back({*tuning, each});
      }
    }
  }

  // What it found, undated.
  std::vector<Decision> run() {
    build();
    for (Entry& entry : entries_) {
      for (std::size_t rank = 0; rank < entry.due.winners.size(); ++rank) {
        measure(entry, rank);
      }
    }
    adopt_the_best();
    return found_;
  }

  [[nodiscard]] bool has_failure() const { return has_failure_; }

private:
  struct Entry {
    Tuning& tuning;
    const DueCall& due;
    // The winner that may replace the call's own decision: its rank, its place in `found_`, and its score.
    std::optional<std::size_t> best_rank;
    std::size_t best_record = 0;
    double best_score = 0;
  };

  void build() {
    std::set<std::size_t> unmeasured;
    for (const Entry& entry : entries_) {
      ranks_.resize(std::max(ranks_.size(), entry.due.winners.size()), ShippedBuild(session_.builder));
      for (std::size_t rank = 0; rank < entry.due.winners.size(); ++rank) {
        ranks_[rank].add(entry.tuning, entry.due.winners[rank]);
        if (!was_confirmed(entry.tuning, entry.due.winners[rank])) {
          unmeasured.insert(rank);
        }
      }
      stock_.add(entry.tuning, {entry.due.call});
    }
    parallel_for(unmeasured.empty() ? 0 : ranks_.size() + 1, ranks_.size() + 1, [&](std::size_t rank) {
      if (rank == ranks_.size() || unmeasured.contains(rank)) {
        (rank == ranks_.size() ? stock_ : ranks_[rank]).build_ahead();
      }
    });
  }

  void measure(Entry& entry, std::size_t rank) {
    const auto& [call, own, winners] = entry.due;
    const std::optional<Decision> decision =
        confirm(entry.tuning, winners[rank], ranks_[rank], stock_, Crossover::as_given);
    if (!decision) {
      has_failure_ = true;
      return;
    }
    const Samples& samples = decision->comparison;
    Decision& record = found_.emplace_back(
        samples.empty() ? *decision
                        : entry.tuning.decision(winners[rank], samples,
                                                regression(compare(samples), session_.search.max_regression)));
    record.origin = {.kind = Origin::Kind::cross_check};
    // Comparing it with the row costs a build, and is not worth one unless it may win.
    const double to_beat =
        std::max({entry.best_score, own.is_row ? compare(own.comparison).score * margin_to_replace : 0,
                  session_.score_to_beat(call)});
    if (decision->is_row && own.workload == decision->workload && compare(samples).score > to_beat) {
      entry.best_rank = rank;
      entry.best_record = found_.size() - 1;
      entry.best_score = compare(samples).score;
    }
  }

  void adopt_the_best() {
    ShippedBuild rows(session_.builder);
    for (const Entry& entry : entries_) {
      if (entry.best_rank && entry.due.own.is_row) {
        rows.add(entry.tuning, {entry.due.call, parse_row(entry.due.call.workload, entry.due.own.policy)});
      }
    }
    for (const Entry& entry : entries_) {
      if (!entry.best_rank) {
        continue;
      }
      const Choice& best = entry.due.winners[*entry.best_rank];
      const ShippedBuild& challengers = ranks_[*entry.best_rank];
      Decision& record = found_[entry.best_record];
      if (!entry.due.own.is_row || beats_row(entry.tuning, best, challengers, rows)) {
        record.origin = {entry.due.own.origin.search, Origin::Kind::adopted};
      } else if (const auto again = confirm(entry.tuning, best, challengers, stock_, Crossover::as_given);
                 again && !again->is_row) {
        // It faulted against the row.
        record = *again;
        record.origin = {.kind = Origin::Kind::cross_check};
      }
    }
  }

  Session& session_;
  std::vector<std::unique_ptr<Tuning>> tunings_;
  std::vector<Entry> entries_;
  std::vector<ShippedBuild> ranks_;
  ShippedBuild stock_;
  std::vector<Decision> found_;
  bool has_failure_ = false;
};

} // namespace

bool cross_check(Session& session, const std::vector<Task>& tasks) {
  const Provenance& here = session.provenance;
  if (std::ranges::all_of(session.earlier_decisions, [&](const Sourced<Decision>& decision) {
        return decision.provenance.card == here.card && decision.provenance.library.series() == here.library.series();
      })) {
    return true;
  }
  const Decisions decisions = session.store.decisions();
  const DueCalls due = find_due_calls(session, tasks, select_rows(decisions));
  if (due.empty()) {
    return true;
  }
  session.progress.note(fmt::format("measuring winners from other cards or versions, for {} workload(s)", due.size()));
  const auto due_tasks = std::views::keys(due);
  const std::vector<Cohort> cohorts = make_cohorts({due_tasks.begin(), due_tasks.end()}, here.library.series());
  std::mutex mutex;
  std::int64_t time_ms = decisions.back().record.time_ms;
  bool has_failure = false;
  parallel_for(cohorts.size(), cohorts.size(), [&](std::size_t i) {
    CrossChecks checks(session, cohorts[i], due);
    std::vector<Decision> found = checks.run();
    const std::scoped_lock lock(mutex);
    // Newer than all before it, even if this machine's clock is behind another's.
    time_ms = std::max(now_ms(), time_ms + 1);
    const Provenance own = session.provenance_of(cohorts[i].front()->workload);
    for (Decision& decision : found) {
      decision.time_ms = time_ms;
      session.earlier_decisions.push_back({own, decision}); // a search may follow
    }
    session.store.add({{own, {}, found}});
    has_failure = has_failure || checks.has_failure();
  });
  return !has_failure;
}

} // namespace primtune
