#include "pipeline/session.hpp"

#include "base/error.hpp"
#include "primitives/kernel_hash.hpp"
#include "primitives/registry.hpp"

#include <algorithm>
#include <set>

namespace primtune {

std::vector<Task> make_tasks(const std::vector<Workload>& workloads, const Strings& narrowings) {
  std::vector<Task> tasks;
  std::set<std::string> axes;
  for (const Workload& workload : workloads) {
    tasks.push_back({workload, workload.primitive->space(workload)});
    for (const auto& [axis, values] : workload.custom->axes) {
      tasks.back().space.narrow(axis, values);
    }
    for (const Axis& axis : tasks.back().space.axes) {
      axes.insert(axis.name);
    }
  }
  std::set<std::string> narrowed;
  for (const std::string& narrowing : narrowings) {
    const std::size_t equals = narrowing.find('=');
    const std::string axis = lower(trim(narrowing.substr(0, equals)));
    if (!axes.contains(axis)) {
      const Strings names(axes.begin(), axes.end());
      throw bad_input("unknown axis '{}'{} The workloads selected have: {}", printable(axis), did_you_mean(axis, names),
                      join(names, ", "));
    }
    if (equals == std::string::npos) {
      throw bad_input("--set {} gives no values; write it like --set items=7..24", axis);
    }
    if (!narrowed.insert(axis).second) {
      throw bad_input("--set names {} twice; give its values in one list, with commas", axis);
    }
    for (Task& task : tasks) {
      try {
        if (task.space.has(axis)) {
          task.space.narrow(axis, narrowing.substr(equals + 1));
        }
      } catch (const Error& error) {
        throw bad_input("{}: {}{}", task.workload.name, error.what(),
                        tasks.size() > 1 ? ". If it is meant for other workloads, select those with --only" : "");
      }
    }
  }
  return tasks;
}

void add_native_tasks(std::vector<Task>& tasks) {
  for (std::size_t i = 0, named = tasks.size(); i < named; ++i) {
    const std::optional<Workload> native = native_counterpart(tasks[i].workload);
    if (native && std::ranges::none_of(tasks, [&](const Task& task) { return task.workload.name == native->name; })) {
      tasks.push_back({*native, native->primitive->space(*native)});
    }
  }
}

Provenance Session::provenance_of(const Workload& workload) const {
  Provenance own = provenance;
  own.kernel_hash = kernel_hash(*workload.primitive);
  return own;
}

std::vector<Sourced<Decision>> decisions_for(const Provenance& here, std::vector<Sourced<Decision>> decisions) {
  std::erase_if(decisions, [&](const Sourced<Decision>& decision) {
    return decision.provenance.arch != here.arch || decision.provenance.family() != here.family();
  });
  return decisions;
}

} // namespace primtune
