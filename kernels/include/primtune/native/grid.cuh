// The bodies of the two kernels of a call.
#pragma once

#include "launch_shape.hpp"
#include "policy.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native {

template <class Policy, class Job> using StatesOf = TileStates<typename Job::Carry, Policy::entry_bytes>;

template <class Policy, class Job> inline constexpr int shared_bytes = sizeof(typename Job::template Shared<Policy>);

// For the launch bounds. Left alone, the compiler loads a whole span into registers, and they hold fewer blocks than
// shared memory would.
template <class Policy, class Job> struct Residency {
  static constexpr int by_shared_memory = 227 * 1024 / (shared_bytes<Policy, Job> + 1024);
  static constexpr int by_registers = 64 * 1024 / (56 * (Policy::threads < 128 ? 128 : Policy::threads));
  static constexpr int blocks = by_shared_memory < by_registers ? by_shared_memory : by_registers;
};

template <class States> PRIMTUNE_DEVICE void clear_tiles(Word* storage, unsigned tiles) {
  wait_for_previous_kernel(); // the tiles read their input as soon as they start
  let_next_kernel_start();
  if (const unsigned tile = (blockIdx.x * clearing_threads) + threadIdx.x; tile < tiles) {
    States(storage).clear(static_cast<int>(tile));
  }
}

template <class Policy, class Job> PRIMTUNE_DEVICE void run_tile(const Job& job, Word* storage, bool is_one_cluster) {
  __shared__ typename Job::template Shared<Policy> shared;
  if (is_one_cluster) {
    if (threadIdx.x == 0) {
      StatesOf<Policy, Job>(storage).clear(static_cast<int>(blockIdx.x));
    }
    wait_for_cluster();
  }
  job.template run<Policy>(shared, storage);
}

} // namespace primtune::native
// NOLINTEND(readability-redundant-typename)
