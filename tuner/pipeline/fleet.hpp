// Tuning on several GPUs of one machine.
#pragma once

#include "gpu/bench_process.hpp"
#include "gpu/guarded_bench.hpp"
#include "pipeline/device_list.hpp"
#include "pipeline/shards.hpp"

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

// The tasks of each session. One that was interrupted goes back to the GPU that it was on, if that is among them.
std::vector<TaskList> share_among_gpus(const std::vector<Session*>& sessions, const TaskList& tasks);

// Calls `work` with each session's index, side by side. Among several GPUs, an Error says at which one it arose.
void on_each_gpu(const std::vector<Session*>& sessions, const std::function<void(std::size_t)>& work);

} // namespace primtune
