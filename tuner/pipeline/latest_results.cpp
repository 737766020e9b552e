#include "pipeline/latest_results.hpp"

#include "codegen/rows.hpp"
#include "pipeline/results_files.hpp"

#include <algorithm>
#include <set>

namespace primtune {
namespace {

// The decisions about a workload and its twin.
struct History {
  std::vector<Sourced<Decision>> standing;
  std::vector<Sourced<Decision>> replaced;
};

std::map<std::string, History> histories_of(const std::vector<Results>& results) {
  std::vector<Sourced<Decision>> decisions;
  for (const Results& group : results) {
    for (const Decision& decision : group.decisions) {
      decisions.push_back({group.provenance, decision});
    }
  }
  sort_oldest_first(decisions);
  std::ranges::reverse(decisions);
  std::map<std::string, History> histories;
  std::set<std::pair<Slot, std::string>> decided;
  for (const Sourced<Decision>& decision : decisions) {
    const Slot slot = slot_of(decision);
    History& history = histories[slot.workload];
    (decided.emplace(slot, decision.provenance.card).second ? history.standing : history.replaced).push_back(decision);
  }
  return histories;
}

bool is_standing(const History& history, const Provenance& provenance, const Decision& decision) {
  return std::ranges::any_of(history.standing, [&](const Sourced<Decision>& standing) {
    return standing.provenance == provenance && standing.record == decision;
  });
}

bool is_worth_keeping(const History& history, const Provenance& provenance, const Trial& trial) {
  const auto is_current = [&](const Sourced<Decision>& decision) {
    return provenance.is_current_for(decision.provenance);
  };
  const auto came_after = [&](const Sourced<Decision>& decision) {
    return is_current(decision) && decision.record.time_ms >= trial.time_ms;
  };
  // Faults are few, and one that is forgotten costs the next search a worker or a time limit.
  const bool is_fault = trial.outcome != Outcome::measured && trial.outcome != Outcome::pruned;
  return std::ranges::any_of(history.standing, is_current) &&
         (is_fault || std::ranges::none_of(history.replaced, came_after));
}

} // namespace

std::vector<Results> latest_results(const std::vector<Results>& results) {
  std::map<std::string, History> histories = histories_of(results);
  std::vector<Results> latest;
  for (Results group : results) {
    std::erase_if(group.decisions, [&](const Decision& decision) {
      return !is_standing(histories[canonical_name(decision.workload)], group.provenance, decision);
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
