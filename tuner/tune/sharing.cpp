#include "tune/sharing.hpp"

#include "base/parallel.hpp"
#include "tune/cohorts.hpp"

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
bool may_try_everything(const Task& task, SearchKind kind) {
  constexpr double enough_builds = 100; // several times a first round, since many may be pruned
  return kind == SearchKind::adaptive && task.builds() < enough_builds;
}

// The tasks that must stay together. The costliest group comes first, and equal ones go by name.
std::vector<Group> inseparable_groups(const TaskList& tasks, SearchKind kind) {
  std::vector<Cohort> start;
  if (std::ranges::any_of(tasks, [&](const Task* task) { return may_try_everything(*task, kind); })) {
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
    std::ranges::sort(group.members, {}, [](const Task* task) { return task->workload.name(); });
    for (const Task* task : group.members) {
      group.cost += 1 + cost_of(*task, kind); // confirming is work too, and all that there is without a search
    }
  }
  std::ranges::sort(groups, {},
                    [](const Group& group) { return std::pair(-group.cost, group.members.front()->workload.name()); });
  return groups;
}

// The UUID of the GPU that has measured the workload since it was last decided.
std::optional<std::string> interrupted_on(Session& session, const Workload& workload) {
  const Provenance here = session.provenance_of(workload);
  std::int64_t decided_ms = -1;
  for (const auto& [provenance, decision] : session.earlier_decisions) {
    if (decision.workload == workload.name() && provenance.is_current_for(here)) {
      decided_ms = decision.time_ms;
    }
  }
  std::optional<std::string> uuid;
  for (const auto& [provenance, trial] : session.store.trials(workload.name())) {
    if (trial.time_ms > decided_ms && provenance.is_current_for(here)) {
      uuid = provenance.uuid;
    }
  }
  return uuid;
}

std::map<const Task*, std::size_t> places_of_interrupted(const std::vector<Session*>& sessions, const TaskList& tasks) {
  const auto uuid_of = [](const Session* session) { return session->provenance.uuid; };
  std::map<const Task*, std::size_t> places;
  for (const Task* task : tasks) {
    const std::optional<std::string> uuid = interrupted_on(*sessions.front(), task->workload);
    // Cards that have no UUID all report the same one.
    if (uuid && std::ranges::count(sessions, *uuid, uuid_of) == 1) {
      places[task] = static_cast<std::size_t>(std::ranges::find(sessions, *uuid, uuid_of) - sessions.begin());
    }
  }
  return places;
}

} // namespace

double cost_of(const Task& task, SearchKind kind) {
  return kind == SearchKind::none ? 0 : task.total(kind == SearchKind::grid ? grid_search_cost : adaptive_search_cost);
}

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

std::vector<TaskList> share_among_gpus(const std::vector<Session*>& sessions, const TaskList& tasks) {
  if (sessions.size() == 1 || tasks.empty()) {
    std::vector<TaskList> shares(sessions.size());
    shares.front() = tasks;
    return shares;
  }
  const SearchSettings& search = sessions.front()->search;
  // A search with a budget is never finished, so the same command has the same tasks, and cuts them as it did before.
  const bool repeats_its_cut = search.budget && search.kind != SearchKind::none;
  std::vector<TaskList> shares =
      cut_into_parts(tasks, sessions.size(), search.kind,
                     repeats_its_cut ? std::map<const Task*, std::size_t>{} : places_of_interrupted(sessions, tasks));
  for (std::size_t gpu = 0; gpu < sessions.size(); ++gpu) {
    const Strings names = mapped(shares[gpu], [](const Task* task) { return task->workload.name(); });
    sessions[gpu]->progress.note(
        gpu_label(sessions[gpu]->device.ordinal) +
        (names.empty() ? "nothing to do, since related workloads stay on one GPU" : join(names, " ")));
  }
  return shares;
}

void on_each_gpu(const std::vector<Session*>& sessions, const std::function<void(std::size_t)>& work) {
  if (sessions.size() == 1) {
    work(0);
    return;
  }
  parallel_for(sessions.size(), sessions.size(),
               [&](std::size_t gpu) { naming_the_gpu(sessions[gpu]->device.ordinal, [&] { work(gpu); }); });
}

std::string gpu_label(int ordinal) { return fmt::format("GPU {}: ", ordinal); }

void naming_the_gpu(int ordinal, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::missing_environment) {
      throw;
    }
    throw Error(error.status(), gpu_label(ordinal) + error.what());
  }
}

} // namespace primtune
