#include "tune/workload_tuner.hpp"

#include "base/hash.hpp"
#include "measure/gpu_access.hpp"

#include <ranges>
#include <utility>

namespace primtune {
namespace {

constexpr std::string_view confirming_only = "confirm";

std::string search_digest(const Session& session, const Task& task) {
  const SearchSettings& search = session.search;
  if (search.kind == SearchKind::none) {
    return std::string(confirming_only);
  }
  Hash hash;
  hash.add(fmt::format("{} {} {}", search.seed, search.max_regression, largest_size(task.workload, session.device)));
  hash.add(search.budget ? "budget" : "");
  for (const SearchSpace& each : task.spaces) {
    for (const Axis& axis : each.space.axes) {
      hash.add(fmt::format("{}", fmt::join(axis.values, ",")));
    }
  }
  return (search.kind == SearchKind::grid ? "grid-" : "adaptive-") + hash.hex().substr(0, 8);
}

bool is_own_decision(const Session& session, const Task& task, const Sourced<Decision>& decision) {
  return decision.provenance.card == session.provenance.card && !decision.record.is_cross_check() &&
         canonical_name(decision.record.workload) == task.workload.row_name();
}

// This card's newest policy for each form: the row, or the challenger that came nearest to being one.
std::set<Row> stale_winners(const Session& session, const Task& task) {
  std::map<std::string, Row> by_form;
  for (const Sourced<Decision>& decision : session.earlier_decisions) {
    if (is_own_decision(session, task, decision) && !decision.record.policy.empty()) {
      by_form[decision.record.form] = parse_row(task.workload, decision.record.policy).with_crossover(0);
    }
  }
  const auto rows = std::views::values(by_form);
  return {rows.begin(), rows.end()};
}

// The workload's own rows, however stale, and the newest row of any related workload.
std::set<Row> earlier_winners(const Session& session, const Task& task) {
  std::set<Row> own;
  std::map<std::string, Row> related;
  for (const auto& [provenance, decision] : session.earlier_decisions) {
    const Workload other = workload_of(provenance, decision);
    if (decision.is_row && are_related(other, task.workload)) {
      if (const Row row = parse_row(other, decision.policy).with_crossover(0);
          other.row_name() == task.workload.row_name()) {
        own.insert(row);
      } else {
        related[decision.workload] = row;
      }
    }
  }
  std::ranges::for_each(related, [&](const auto& entry) { own.insert(entry.second); });
  return own;
}

// Whether this card has made this very search with another compiler, library, kernel source or protocol.
bool is_retune(const Session& session, const Task& task) {
  if (session.search.kind != SearchKind::adaptive || session.search.budget) {
    return false;
  }
  const std::string digest = search_digest(session, task);
  return std::ranges::any_of(session.earlier_decisions, [&](const Sourced<Decision>& decision) {
    return decision.record.origin.search == digest && is_own_decision(session, task, decision) &&
           decision.record.definition == definition_of(*task.workload.custom) &&
           !decision.provenance.is_current_for(session.provenance_of(task.workload));
  });
}

} // namespace

WorkloadTuner::WorkloadTuner(Session& session, const Task& task, Depth depth)
    : tuning(session, task), forms(tuning), retunes(depth == Depth::retune) {
  if (session.search.kind != SearchKind::none) {
    search = std::make_unique<RowSearch>(
        tuning, retunes ? stale_winners(session, task) : earlier_winners(session, task), depth);
  }
}

void WorkloadTuner::choose_finalists() {
  auto [best, fallback] = search->race();
  finalists = std::move(best);
  forms.explain(std::move(fallback));
}

void WorkloadTuner::search_another_form() {
  std::set<Row> hints;
  std::ranges::transform(std::exchange(finalists, {}), std::inserter(hints, hints.end()), &Finalist::row);
  for (const Choice& choice : forms.all_with({})) {
    const Call& call = choice.call;
    if (call == tuning.searched || forms.row_score(call) ||
        !workload().library().has_jit_build(workload(), call.form) ||
        !other_forms_searched.insert(call.form.name).second) {
      continue;
    }
    try {
      Tuning own(tuning.session, tuning.task, call);
      RowSearch its_search(own, hints, Depth::shared);
      while (!its_search.has_had_usual_rounds() && its_search.run_round()) {
      }
      finalists = its_search.race().finalists;
      return;
    } catch (const StockFailure&) { // NOLINT(bugprone-empty-catch): confirming has dealt with that form's stock
    }
  }
}

std::vector<Decision> WorkloadTuner::decisions(bool after_search) {
  return forms.decisions(after_search ? search_digest(tuning.session, tuning.task) : std::string(confirming_only),
                         after_search || !search);
}

bool is_already_tuned(const Session& session, const Task& task) {
  if (session.search.budget && session.search.kind != SearchKind::none) {
    return false;
  }
  const std::string digest = search_digest(session, task);
  return std::ranges::all_of(session.confirmable_calls(task.workload), [&](const Call& call) {
    bool was_decided = false;
    bool still_stands = false; // and was not replaced under another compiler or definition since
    for (const Sourced<Decision>& decision : session.earlier_decisions) {
      if (decision.record.form == call.form.name &&
          decision.provenance.library.series() == session.provenance.library.series() &&
          is_own_decision(session, task, decision)) {
        still_stands =
            decision.provenance.is_current_for(session.provenance_of(task.workload)) &&
            decision.record.definition == definition_of(*task.workload.custom) &&
            (!decision.record.is_row || compare(decision.record.comparison).score > session.score_to_beat(call));
        was_decided |= still_stands && decision.record.workload == task.workload.name() &&
                       (decision.record.origin.search == digest || session.search.kind == SearchKind::none);
      }
    }
    return was_decided && still_stands;
  });
}

Depth depth_of(const Session& session, const Task& task, const Cohort& cohort) {
  if (is_retune(session, task)) {
    return Depth::retune;
  }
  const bool has_help = std::ranges::any_of(
      cohort, [&](const Task* other) { return other != &task && are_related(other->workload, task.workload); });
  return has_help ? Depth::shared : Depth::alone;
}

} // namespace primtune
