// Looks at the keys, the flags, the offsets or the kept count of a few calls, and never waits for the GPU.
#pragma once

#include "platforms/cuda/injected/process.hpp"

#include <atomic>

namespace primtune::injected {

class Sampler {
public:
  Sampler(Process& process, bool keeps_keys) : process_(process), keeps_keys_(keeps_keys) {}

  // If a sample is due, it queues copies ahead of the launch. Once the kernel has ended so have they, and the result
  // then adds what they show to the tally. It is empty if no sample is taken.
  std::function<void()> sample(const Launch& launch, const Arguments& arguments, CUstream stream, std::uint32_t id);

  // A count can be copied only behind the launch that writes it.
  void finish_launch(std::uint32_t id);

  // A context takes its pinning along.
  void forget_pinning() { is_pinned_ = false; }

private:
  static constexpr std::size_t slots = 64;

  struct Copy {
    std::uint64_t from = 0;
    std::size_t bytes = 0;
  };

  // A place for one sample, which is free again when the last owner lets go. It is null if no sample is due.
  std::shared_ptr<std::byte> take_slot(const Call& call, std::uint64_t count, std::uint32_t id);
  std::function<void()> sample_count(const Launch& launch, Copy copy, const std::shared_ptr<std::byte>& slot,
                                     CUstream stream, std::uint32_t id);
  bool queue(const std::vector<Copy>& copies, std::byte* to, CUstream stream);

  Process& process_;
  bool keeps_keys_;
  // It is not the driver's, so that it outlasts any context.
  std::byte* memory_ = nullptr;
  std::array<std::weak_ptr<std::byte>, slots> taken_;
  std::vector<std::shared_ptr<std::byte>> overdue_; // whose counts had not come when their kernels were reported
  std::atomic<bool> is_pinned_ = false;
};

} // namespace primtune::injected
