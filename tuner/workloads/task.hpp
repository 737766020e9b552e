#pragma once

#include "model/row.hpp"
#include "model/workload_names.hpp"

namespace primtune {

// An implementation's policies, as the user has narrowed them.
struct SearchSpace {
  const Implementation* implementation = nullptr;
  Space space;
};

// A workload, with a space for each implementation that is searched for it.
struct Task {
  explicit Task(Workload whole);

  Workload workload;
  std::vector<SearchSpace> spaces;

  // The sum of some measure over its spaces.
  [[nodiscard]] double total(const std::function<double(const Space&)>& measure) const;
  [[nodiscard]] bool holds(const Candidate& candidate) const;
  // Before pruning.
  [[nodiscard]] double builds() const;
};

using TaskList = std::vector<const Task*>;

// Each of `narrowings` is AXIS=VALUES, and applies to the spaces that have the axis.
std::vector<Task> make_tasks(const std::vector<Workload>& workloads, const Strings& narrowings);

// Adds each workload again for a build with the opt-in, where that has kernels for it, with their whole spaces.
void add_opted_in(std::vector<Task>& tasks, const OptIn* opt_in);

} // namespace primtune
