// Follows the program's calls of the driver, on the threads that make them.
#pragma once

#include "platforms/cuda/injected/graphs.hpp"
#include "platforms/cuda/injected/sampler.hpp"

namespace primtune::injected {

class DriverCalls {
public:
  DriverCalls(Process& process, bool keeps_keys) : process_(process), sampler_(process, keeps_keys), graphs_(process) {}

  // Those that it must be told of.
  static std::vector<CUpti_CallbackId> followed();

  void handle(CUpti_CallbackId id, const CUpti_CallbackData& call);

  [[nodiscard]] bool have_begun() const { return have_begun_; }
  [[nodiscard]] bool is_capturing() const { return captures_ != 0; }

  // Those that are sure to run, and so to be reported on.
  [[nodiscard]] std::uint64_t launches() const { return launches_; }

private:
  using Step = void (*)(DriverCalls& self, const CUpti_CallbackData& call);

  // The second step is only for a call that succeeds.
  struct Steps {
    Step before = nullptr;
    Step after = nullptr;
  };

  static const std::map<CUpti_CallbackId, Steps>& steps();
  static void add_launch_steps(std::map<CUpti_CallbackId, Steps>& steps);
  static void add_graph_steps(std::map<CUpti_CallbackId, Steps>& steps);

  void launch(const KernelLaunch& given, CUstream stream, std::uint32_t id);

  Process& process_;
  Sampler sampler_;
  Graphs graphs_;
  std::atomic<bool> have_begun_ = false;
  std::atomic<int> captures_ = 0;
  std::atomic<std::uint64_t> launches_ = 0;
};

} // namespace primtune::injected
