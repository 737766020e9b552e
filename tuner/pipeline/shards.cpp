#include "pipeline/shards.hpp"

#include "base/error.hpp"
#include "pipeline/cohorts.hpp"
#include "pipeline/tune.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace primtune {
namespace {

struct Group {
  TaskList members;
  double cost = 0;
  std::optional<std::size_t> part;
};

// A search that has tried everything gets another round, with a race, only if one of its cohort is still going.
bool may_run_dry(const Task& task, SearchKind kind) {
  constexpr double enough_builds = 100; // several times a first round, since many may be pruned
  return kind == SearchKind::adaptive && task.space.size_without(Axis::Role::runtime) < enough_builds;
}

// The tasks that must stay together. The costliest group comes first, and equal ones go by name.
std::vector<Group> inseparable_groups(const TaskList& tasks, SearchKind kind) {
  std::vector<Cohort> start;
  if (std::ranges::any_of(tasks, [&](const Task* task) { return may_run_dry(*task, kind); })) {
    start = make_cohorts(tasks, std::numeric_limits<int>::max()); // the library's version decides only their order
  } else {
    std::ranges::transform(tasks, std::back_inserter(start), [](const Task* task) { return Cohort{task}; });
  }
  const auto related = [](const Task* first, const Task* second) {
    return are_related(first->workload.plain(), second->workload.plain());
  };
  std::vector<Group> groups;
  for (TaskList& members : start) {
    for (Group& other : groups) {
      if (std::ranges::find_first_of(members, other.members, related) != members.end()) {
        std::ranges::copy(std::exchange(other.members, {}), std::back_inserter(members));
      }
    }
    std::erase_if(groups, [](const Group& group) { return group.members.empty(); });
    groups.push_back({members});
  }
  for (Group& group : groups) {
    std::ranges::sort(group.members, {}, [](const Task* task) { return task->workload.name; });
    for (const Task* task : group.members) {
      group.cost += 1 + cost_of(*task, kind); // confirming is work too, and all that there is without a search
    }
  }
  std::ranges::sort(groups, {},
                    [](const Group& group) { return std::pair(-group.cost, group.members.front()->workload.name); });
  return groups;
}

} // namespace

std::vector<TaskList> cut_into_parts(const TaskList& tasks, std::size_t count, SearchKind kind,
                                     const std::map<const Task*, std::size_t>& placed) {
  std::vector<Group> groups = inseparable_groups(tasks, kind);
  for (Group& group : groups) {
    const auto member = std::ranges::find_if(group.members, [&](const Task* task) { return placed.contains(task); });
    if (member != group.members.end()) {
      group.part = placed.at(*member);
    }
  }
  std::ranges::stable_partition(groups, [](const Group& group) { return group.part.has_value(); });
  std::vector<double> loads(count);
  std::map<const Task*, std::size_t> part_of;
  for (const Group& group : groups) {
    const std::size_t part =
        group.part.value_or(static_cast<std::size_t>(std::ranges::min_element(loads) - loads.begin()));
    loads.at(part) += group.cost;
    for (const Task* task : group.members) {
      part_of[task] = part;
    }
  }
  std::vector<TaskList> parts(count);
  for (const Task* task : tasks) {
    parts[part_of.at(task)].push_back(task);
  }
  return parts;
}

std::optional<Shard> parse_shard(const std::string& text) {
  if (text.empty()) {
    return std::nullopt;
  }
  constexpr std::int64_t most_shards = 100'000;
  const Strings sides = split(text, '/');
  const std::int64_t number = sides.size() == 2 ? parse_integer(trim(sides[0])).value_or(-1) : -1;
  const std::int64_t count = sides.size() == 2 ? parse_integer(trim(sides[1])).value_or(0) : 0;
  if (number < 0 || number > count || count < 1 || count > most_shards) {
    throw bad_input("--shard {} is not I/N, with I from 1 to N and N at most {}; write it like 2/4", printable(text),
                    most_shards);
  }
  return Shard{static_cast<std::size_t>(number == 0 ? count : number), static_cast<std::size_t>(count)};
}

std::string keep_shard(std::vector<Task>& tasks, Shard shard, SearchKind kind) {
  TaskList all;
  std::ranges::transform(tasks, std::back_inserter(all), [](const Task& task) { return &task; });
  const std::vector<TaskList> parts = cut_into_parts(all, shard.count, kind);
  std::vector<Task> kept;
  Strings names;
  for (const Task* task : parts.at(shard.number - 1)) {
    kept.push_back(*task);
    names.push_back(task->workload.name);
  }
  tasks = std::move(kept);
  if (tasks.empty()) {
    return fmt::format("shard {}/{} has nothing to do: these workloads fill only {} shard(s)", shard.number,
                       shard.count, std::ranges::count(parts, false, &TaskList::empty));
  }
  return fmt::format("shard {}/{} has {} of the {} workloads: {}", shard.number, shard.count, names.size(), all.size(),
                     join(names, " "));
}

} // namespace primtune
