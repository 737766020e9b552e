#include "tune/valid_policies.hpp"

#include "base/parallel.hpp"

#include <limits>

namespace primtune {
namespace {

bool is_narrowed(const Task& task) {
  return std::ranges::any_of(task.spaces, [&](const SearchSpace& each) {
    return !std::ranges::equal(each.space.axes, each.implementation->space(task.workload).axes, {}, &Axis::values,
                               &Axis::values);
  });
}

// With a `stock_tile` of 0, no policy is pruned for how it differs from stock.
void require_unpruned_policy(const Task& task, int stock_tile, int library_series) {
  std::vector<Error> examples;
  for (const SearchSpace& each : task.spaces) {
    const auto why_pruned = [&](const Policy& policy) {
      return each.implementation->prune(task.workload, policy, stock_tile, library_series);
    };
    Policy least = mapped(each.space.axes, [](const Axis& axis) { return axis.values[0]; });
    bool has_valid = false;
    each.space.enumerate(
        least, [](const Axis& axis) { return axis.role != Axis::Role::runtime; },
        [&](const Policy& policy) {
          has_valid = !why_pruned(policy);
          return !has_valid;
        });
    if (has_valid) {
      return;
    }
    each.space.normalise(least);
    examples.push_back(no_valid_policy(task, format_row(task.workload, Row::of({each.implementation, least})),
                                       why_pruned(least).value_or("")));
  }
  throw Error(examples.at(0));
}

} // namespace

void require_valid_policies(const std::vector<Task>& tasks) {
  for (const Task& task : tasks) {
    if (is_narrowed(task)) {
      require_unpruned_policy(task, 0, std::numeric_limits<int>::max());
    }
  }
}

void require_valid_policies(const std::vector<Task>& tasks, Builder& builder) {
  parallel_for(tasks.size(), static_cast<std::size_t>(builder.jobs()), [&](std::size_t i) {
    const Task& task = tasks[i];
    if (is_narrowed(task)) {
      // Only a result that depends on the order of folding is held to stock's tile, which takes a build to learn.
      require_unpruned_policy(task, rounds_by_order(task.workload) ? builder.stock(task.workload).program.tile : 0,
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
    std::vector<Sourced<Trial>> trials = session.store.trials(task.workload.name());
    std::erase_if(trials, [&](const Sourced<Trial>& trial) {
      if (trial.record.stage == Stage::stock || !trial.provenance.is_current_for(here)) {
        return true;
      }
      const Row row = parse_row(task.workload, trial.record.policy);
      return row.classes.size() != 1 || !task.holds(row.classes.front().candidate);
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
                   task.workload.name(), policy, printable(reason));
}

} // namespace primtune
