// The kernel of a JIT-compiled variant, from the tuner's list of buffers.
#pragma once

#include "../common/arguments.hpp"
#include "../common/stand_ins.cuh"

#include <primtune/native/grid.cuh>
#include <primtune/native/jobs.cuh>

namespace primtune::native {

struct BufferList {
  void* at[max_buffers]; // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array
};

template <class Call> using JobOf = decltype(Call::job({}, 0));

// A variant that does not fit compiles to an empty kernel, and its facts say why.
template <class Call, class Policy>
__device__ void run_if_it_fits(BufferList buffers, u64 items, Word* storage, GridWork work) {
  if constexpr (shared_bytes<Policy, JobOf<Call>> <= max_shared_bytes) {
    auto job = Call::job(buffers, items);
    run_block<Policy>(job, storage, work);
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
  __device__ int* facts_##NAME = &facts<shared_bytes<NAME, JobOf<jit_call>>, __VA_ARGS__>;                             \
  extern "C" __global__ void __launch_bounds__(NAME::threads, Residency<NAME, JobOf<jit_call>>::blocks) main_          \
      ##NAME(BufferList buffers, u64 items, Word* storage, GridWork work) {                                            \
    run_if_it_fits<jit_call, NAME>(buffers, items, storage, work);                                                     \
  }                                                                                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
