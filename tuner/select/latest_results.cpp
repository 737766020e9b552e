#include "select/latest_results.hpp"

#include "db/store.hpp"
#include "select/selection.hpp"

#include <ranges>
#include <utility>

namespace primtune {
namespace {

// The decisions about a workload and its twin.
struct History {
  Decisions standing;
  Decisions replaced;
  Decisions evidence; // on policies that are still in the running, but not this card's own best
};

void add_evidence(std::map<std::string, History>& histories, const Selections& selections) {
  std::set<std::pair<RowKey, std::string>> winners; // on any version
  for (const auto& [key, selection] : selections) {
    for (const std::string& policy : selection.candidates()) {
      winners.emplace(key.on(0), policy);
    }
  }
  for (const auto& [key, selection] : selections) {
    const std::set<std::string> candidates = selection.candidates();
    for (const CardResults& card : std::views::values(selection.cards)) {
      for (const auto& [policy, decision] : card.measured) {
        if (candidates.contains(policy) ||
            (decision->record.is_cross_check() && winners.contains({key.on(0), policy}))) {
          histories[key.workload].evidence.push_back(*decision);
        }
      }
    }
  }
}

std::map<std::string, History> histories_of(const std::vector<Results>& results) {
  Decisions decisions;
  for (const Results& group : results) {
    for (const Decision& decision : group.decisions) {
      decisions.push_back({group.provenance, decision});
    }
  }
  sort_oldest_first(decisions);
  std::map<std::string, History> histories;
  add_evidence(histories, select_rows(decisions));
  std::erase_if(decisions, [](const Sourced<Decision>& decision) { return decision.record.is_cross_check(); });
  std::ranges::reverse(decisions);
  std::map<std::pair<RowKey, std::string>, const Decision*> successors;
  for (const Sourced<Decision>& decision : decisions) {
    const RowKey key = RowKey::of(decision);
    const Decision* successor = std::exchange(successors[{key, decision.provenance.card}], &decision.record);
    // Adopting a winner from elsewhere is no new search, so the trials of the last one stay.
    if (successor == nullptr) {
      histories[key.workload].standing.push_back(decision);
    } else if (successor->origin.kind != Origin::Kind::adopted) {
      histories[key.workload].replaced.push_back(decision);
    }
  }
  return histories;
}

bool is_needed(const History& history, const Provenance& provenance, const Decision& decision) {
  const auto is_it = [&](const Sourced<Decision>& kept) {
    return kept.provenance == provenance && kept.record == decision;
  };
  return std::ranges::any_of(history.standing, is_it) || std::ranges::any_of(history.evidence, is_it);
}

bool is_worth_keeping(const History& history, const Provenance& provenance, const Trial& trial) {
  const auto is_current = [&](const Sourced<Decision>& decision) {
    return provenance.is_current_for(decision.provenance);
  };
  const auto came_after = [&](const Sourced<Decision>& decision) {
    return is_current(decision) && decision.record.time_ms >= trial.time_ms;
  };
  // Faults are few, and one that is forgotten costs the next search a worker or a time limit.
  return std::ranges::any_of(history.standing, is_current) &&
         (trial.is_fault() || std::ranges::none_of(history.replaced, came_after));
}

} // namespace

std::vector<Results> latest_results(const std::vector<Results>& results) {
  std::map<std::string, History> histories = histories_of(results);
  std::vector<Results> latest;
  for (Results group : results) {
    std::erase_if(group.decisions, [&](const Decision& decision) {
      return !is_needed(histories[canonical_name(decision.workload)], group.provenance, decision);
    });
    std::erase_if(group.trials, [&](const Trial& trial) {
      return !is_worth_keeping(histories[canonical_name(trial.workload)], group.provenance, trial);
    });
    if (!group.decisions.empty() || !group.trials.empty()) {
      latest.push_back(std::move(group));
    }
  }
  return latest;
}

} // namespace primtune
