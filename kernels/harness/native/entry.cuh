// The kernels of a JIT-compiled variant: an operation's first form, from the tuner's list of buffers.
#pragma once

#include "../common/arguments.hpp"
#include "../common/types.cuh"

#include <primtune/native/grid.cuh>

namespace primtune::native {

struct BufferList {
  void* at[max_buffers]; // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array

  template <class T> __device__ T* as(int index) const { return static_cast<T*>(at[index]); }
};

// A variant that does not fit compiles to an empty kernel, and its facts say why.
template <class Call, class Policy>
__device__ void run_if_it_fits(BufferList buffers, unsigned items, Word* storage, bool is_one_cluster) {
  if constexpr (shared_bytes<Policy, typename Call::Job> <= max_shared_bytes) {
    run_tile<Policy>(Call::job(buffers, items), storage, is_one_cluster);
  }
}

// Its mangled name carries the numbers to the host, which then needs no GPU to read them.
template <int... Numbers> __device__ int facts = 0;

} // namespace primtune::native

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and numbers

// The other arguments are those of a Policy. The including source defines jit_call first.
#define PRIMTUNE_VARIANT(NAME, ...)                                                                                    \
  namespace primtune::native {                                                                                         \
  using NAME = Policy<__VA_ARGS__>;                                                                                    \
  __device__ int* facts_##NAME = &facts<shared_bytes<NAME, jit_call::Job>, __VA_ARGS__>;                               \
  extern "C" __global__ void clear_##NAME(Word* storage, unsigned tiles) {                                             \
    clear_tiles<StatesOf<NAME, jit_call::Job>>(storage, tiles);                                                        \
  }                                                                                                                    \
  extern "C" __global__ void __launch_bounds__(NAME::threads, Residency<NAME, jit_call::Job>::blocks) main_            \
      ##NAME(BufferList buffers, unsigned items, Word* storage, bool is_one_cluster) {                                 \
    run_if_it_fits<jit_call, NAME>(buffers, items, storage, is_one_cluster);                                           \
  }                                                                                                                    \
  }

// NOLINTEND(bugprone-macro-parentheses)
