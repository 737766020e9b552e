#include "workloads/task.hpp"

namespace primtune {
namespace {

void narrow(Task& task, const std::string& axis, const std::string& values) {
  for (auto& [implementation, space] : task.spaces) {
    if (space.has(axis)) {
      space.narrow(axis, values);
    }
  }
}

} // namespace

Task::Task(Workload whole) : workload(std::move(whole)) {
  for (const Implementation* implementation : workload.searched()) {
    if (!implementation->why_unsupported(workload)) {
      spaces.push_back({implementation, implementation->space(workload)});
    }
  }
  for (const auto& [axis, values] : workload.custom->axes) {
    narrow(*this, axis, values);
  }
}

double Task::total(const std::function<double(const Space&)>& measure) const {
  double sum = 0;
  std::ranges::for_each(spaces, [&](const SearchSpace& each) { sum += measure(each.space); });
  return sum;
}

bool Task::holds(const Candidate& candidate) const {
  const auto found = std::ranges::find(spaces, candidate.implementation, &SearchSpace::implementation);
  return found != spaces.end() && found->space.clamp(candidate.policy) == candidate.policy;
}

double Task::builds() const {
  return total([](const Space& space) { return space.size_without(Axis::Role::runtime); });
}

std::vector<Task> make_tasks(const std::vector<Workload>& workloads, const Strings& narrowings) {
  std::vector<Task> tasks;
  std::set<std::string> axes;
  for (const Workload& workload : workloads) {
    for (const SearchSpace& each : tasks.emplace_back(workload).spaces) {
      std::ranges::transform(each.space.axes, std::inserter(axes, axes.end()), &Axis::name);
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
        narrow(task, axis, narrowing.substr(equals + 1));
      } catch (const Error& error) {
        throw bad_input("{}: {}{}", task.workload.name(), error.what(),
                        tasks.size() > 1 ? ". If it is meant for other workloads, select those with --only" : "");
      }
    }
  }
  return tasks;
}

void add_opted_in(std::vector<Task>& tasks, const OptIn* opt_in) {
  for (std::size_t i = 0, named = tasks.size(); i < named; ++i) {
    const std::optional<Workload> other = opted_in(tasks[i].workload, opt_in);
    if (other && std::ranges::none_of(tasks, [&](const Task& task) { return task.workload.name() == other->name(); })) {
      tasks.emplace_back(*other);
    }
  }
}

} // namespace primtune
