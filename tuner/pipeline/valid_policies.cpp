#include "pipeline/valid_policies.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <limits>

namespace primtune {
namespace {

bool is_narrowed(const Task& task) {
  return !std::ranges::equal(task.space.axes, task.workload.primitive->space(task.workload).axes, {}, &Axis::values,
                             &Axis::values);
}

// With no `stock`, each policy stands in for it, and so is not pruned for how it differs from it.
void require_unpruned_policy(const Task& task, const std::optional<Policy>& stock, int library_series) {
  Policy least;
  std::ranges::transform(task.space.axes, std::back_inserter(least), [](const Axis& axis) { return axis.values[0]; });
  const auto why_pruned = [&](const Policy& policy) {
    return task.workload.primitive->prune(task.workload, policy, stock.value_or(policy), library_series);
  };
  bool has_valid = false;
  task.space.enumerate(
      least, [](const Axis& axis) { return axis.role != Axis::Role::runtime; },
      [&](const Policy& policy) {
        has_valid = !why_pruned(policy);
        return !has_valid;
      });
  if (!has_valid) {
    task.space.normalise(least);
    throw no_valid_policy(task, task.space.format(least), why_pruned(least).value_or(""));
  }
}

} // namespace

void require_valid_policies(const std::vector<Task>& tasks) {
  for (const Task& task : tasks) {
    if (is_narrowed(task)) {
      require_unpruned_policy(task, std::nullopt, std::numeric_limits<int>::max());
    }
  }
}

void require_valid_policies(const std::vector<Task>& tasks, Builder& builder) {
  parallel_for(tasks.size(), static_cast<std::size_t>(builder.jobs()), [&](std::size_t i) {
    const Task& task = tasks[i];
    if (is_narrowed(task)) {
      // Only a result that depends on the order of folding is held to stock's tile, which takes a build to learn.
      require_unpruned_policy(
          task, rounds_by_order(task.workload) ? std::optional(builder.stock(task.workload).policy) : std::nullopt,
          builder.series());
    }
  });
}

void require_valid_trials(const Session& session, const std::vector<Task>& tasks) {
  for (const Task& task : tasks) {
    if (!is_narrowed(task)) {
      continue;
    }
    const Provenance here = session.provenance_of(task.workload);
    std::vector<Sourced<Trial>> trials = session.store.trials(task.workload.name);
    std::erase_if(trials, [&](const Sourced<Trial>& trial) {
      if (trial.record.stage == Stage::stock || !trial.provenance.is_current_for(here)) {
        return true;
      }
      const Policy policy = task.space.parse(trial.record.policy);
      return task.space.clamp(policy) != policy;
    });
    const auto is_pruned = [](const Sourced<Trial>& trial) { return trial.record.outcome == Outcome::pruned; };
    if (!trials.empty() && std::ranges::all_of(trials, is_pruned)) {
      throw no_valid_policy(task, trials.front().record.policy, trials.front().record.detail);
    }
  }
}

Error no_valid_policy(const Task& task, const std::string& policy, const std::string& reason) {
  return bad_input("the axes of {} are narrowed so far that no valid policy is left. Widen --set or its \"axes\", or "
                   "leave it out with --only. For example, {}: {}",
                   task.workload.name, policy, printable(reason));
}

} // namespace primtune
