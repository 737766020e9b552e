#include "pipeline/fleet.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "pipeline/gpu_access.hpp"
#include "pipeline/tune.hpp"

#include <algorithm>

namespace primtune {
namespace {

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

// Partitions of a card may have its name, and differ only in their multiprocessors.
void require_same_model(const DeviceInfo& first, const DeviceInfo& other) {
  if (first.arch == other.arch && first.card == other.card && first.multiprocessors == other.multiprocessors) {
    return;
  }
  const auto describe = [](const DeviceInfo& device) {
    return fmt::format("GPU {} is {} ({}, {} multiprocessors)", device.ordinal, printable(device.card),
                       device.arch.name(), device.multiprocessors);
  };
  throw missing("{}, but {}. Timings from different {} are never pooled; tune each kind in a run of its own, and name "
                "its GPUs with --device.",
                describe(first), describe(other), first.arch == other.arch ? "card models" : "architectures");
}

// The UUID of the GPU that has measured the workload since it was last decided.
std::optional<std::string> interrupted_on(Session& session, const Workload& workload) {
  const Provenance here = session.provenance_of(workload);
  std::int64_t decided_ms = -1;
  for (const auto& [provenance, decision] : session.earlier_decisions) {
    if (decision.workload == workload.name && provenance.is_current_for(here)) {
      decided_ms = decision.time_ms;
    }
  }
  std::optional<std::string> uuid;
  for (const auto& [provenance, trial] : session.store.trials(workload.name)) {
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

Fleet::Fleet(DeviceList devices, WorkerCommand command, std::optional<Arch> arch, Seconds time_limit)
    : devices_(std::move(devices)), command_(std::move(command)), time_limit_(time_limit) {
  workers_.emplace_back(command_(arch, devices_.ordinals.front()), time_limit_);
}

void Fleet::start_others(const DeviceInfo& first) {
  for (int ordinal = 1; devices_.is_all && ordinal < first.visible_gpus; ++ordinal) {
    devices_.ordinals.push_back(ordinal);
  }
  const std::vector<int> others(devices_.ordinals.begin() + 1, devices_.ordinals.end());
  for (const int ordinal : others) {
    require_ordinal(ordinal, first.visible_gpus, first.arch.vendor);
    workers_.emplace_back(command_(first.arch, ordinal), time_limit_);
  }
  std::vector<DeviceInfo> found(others.size());
  parallel_for(others.size(), others.size(),
               [&](std::size_t i) { naming_the_gpu(others[i], [&] { found[i] = workers_[i + 1].describe(); }); });
  for (const DeviceInfo& other : found) {
    require_same_model(first, other);
  }
}

GuardedBench Fleet::guard_first(Builder& builder, Progress& progress) { return guard(0, builder, progress); }

GuardedBench Fleet::guard(std::size_t gpu, Builder& builder, Progress& progress) {
  return guard_bench(workers_[gpu], builder, progress, time_limit_,
                     workers_.size() > 1 ? gpu_label(devices_.ordinals[gpu]) : "");
}

bool Fleet::tune(Session& first, const std::vector<Task>& tasks) {
  struct Station {
    GuardedBench bench;
    Session session;

    Station(Fleet& fleet, std::size_t gpu, const Session& like)
        : bench(fleet.guard(gpu, like.builder, like.progress)),
          session{like.builder, bench,           like.store,  like.progress,
                  like.device,  like.provenance, like.search, like.earlier_decisions} {}
  };
  std::deque<Station> others;
  std::vector<Session*> sessions{&first};
  for (std::size_t gpu = 1; gpu < workers_.size(); ++gpu) {
    sessions.push_back(&others.emplace_back(*this, gpu, first).session);
  }
  parallel_for(others.size(), others.size(), [&](std::size_t i) {
    Session& session = others[i].session;
    naming_the_gpu(devices_.ordinals[i + 1], [&] { session.device = session.bench.describe(); });
    session.provenance = session.builder.provenance(session.device);
  });
  // The cells follow from the free memory, and must not depend on which GPU a workload gets.
  const std::uint64_t least_free = std::ranges::min(sessions, {}, [](const Session* session) {
                                     return session->device.free_bytes;
                                   })->device.free_bytes;
  for (Session* session : sessions) {
    session->device.free_bytes = least_free;
  }
  return tune_all(sessions, tasks);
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
    Strings names;
    std::ranges::transform(shares[gpu], std::back_inserter(names),
                           [](const Task* task) { return task->workload.name; });
    sessions[gpu]->progress.note(
        gpu_label(sessions[gpu]->device.ordinal) +
        (names.empty() ? "nothing to do, since a workload and its relations stay on one GPU" : join(names, " ")));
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

} // namespace primtune
