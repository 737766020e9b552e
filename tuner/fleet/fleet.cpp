#include "fleet/fleet.hpp"

#include "base/parallel.hpp"
#include "measure/gpu_access.hpp"
#include "tune/sharing.hpp"
#include "tune/tune.hpp"

namespace primtune {
namespace {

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
    require_ordinal(ordinal, first.visible_gpus, *first.arch.platform);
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

} // namespace primtune
