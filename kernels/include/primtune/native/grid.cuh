// The body of a call's kernel.
#pragma once

#include "cache_room.hpp"
#include "launch_shape.hpp"
#include "policy.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native {

template <class Policy, class Job> using StatesOf = TileStates<typename Job::Carry, Policy::entry_bytes>;

template <class Policy, class Job> inline constexpr int shared_bytes = sizeof(typename Job::template Shared<Policy>);

// For the launch bounds. Left alone, the compiler loads a whole span of an array into registers, and they hold fewer
// blocks than shared memory would. A user's functions get no bound, which is 0, since they may need any number.
template <class Policy, class Job> struct Residency {
  static constexpr int by_shared_memory = resident_blocks(Policy::threads, shared_bytes<Policy, Job>);
  static constexpr int by_registers = 64 * 1024 / (56 * (Policy::threads < 128 ? 128 : Policy::threads));
  static constexpr int most_blocks = by_shared_memory < by_registers ? by_shared_memory : by_registers;
  static constexpr int blocks = Job::has_users_code ? 0 : most_blocks;
};

template <class Policy, class Job> union BlockMemory {
  static constexpr int needed = shared_bytes<Policy, Job>;

  typename Job::template Shared<Policy> shared;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): NVRTC has no std::array
  unsigned char room[Job::may_gather ? padded_for_the_cache(Policy::threads, needed) : needed];
};

template <class Policy, class Job> PRIMTUNE_DEVICE void run_block(Job& job, Word* storage, GridWork work) {
  __shared__ BlockMemory<Policy, Job> memory;
  const StatesOf<Policy, Job> states(storage);
  if (work.tiles_to_clear > 0) {
    wait_for_previous_kernel(); // the tiles read their input as soon as they start
    let_next_kernel_start();
    for (unsigned tile = (blockIdx.x * Policy::threads) + threadIdx.x; tile < work.tiles_to_clear;
         tile += gridDim.x * Policy::threads) {
      states.clear(static_cast<int>(tile));
    }
    return;
  }
  if (work.is_one_cluster) {
    if (threadIdx.x == 0) {
      states.clear(static_cast<int>(blockIdx.x));
    }
    wait_for_cluster();
  }
  job.template run<Policy>(memory.shared, storage);
}

} // namespace primtune::native
// NOLINTEND(readability-redundant-typename)
