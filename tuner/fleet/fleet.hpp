// Tuning on several GPUs of one machine.
#pragma once

#include "fleet/device_list.hpp"
#include "measure/bench_process.hpp"
#include "measure/guarded_bench.hpp"
#include "tune/session.hpp"
#include "workloads/task.hpp"

#include <deque>

namespace primtune {

// A measuring worker for each GPU of a run. The first is used alone until it has told what is being tuned for.
class Fleet {
public:
  using WorkerCommand = std::function<Strings(std::optional<Arch>, int ordinal)>;

  Fleet(DeviceList devices, WorkerCommand command, std::optional<Arch> arch, Seconds time_limit);

  Bench& first() { return workers_.front(); }

  // Throws if one is missing, or is of another model than the first.
  void start_others(const DeviceInfo& first);

  GuardedBench guard_first(Builder& builder, Progress& progress);

  // `first` is the first GPU's session, which the others' are modelled on. False if any task could not be tuned.
  bool tune(Session& first, const std::vector<Task>& tasks);

private:
  GuardedBench guard(std::size_t gpu, Builder& builder, Progress& progress);

  DeviceList devices_;
  WorkerCommand command_;
  Seconds time_limit_;
  std::deque<BenchProcess> workers_;
};

} // namespace primtune
