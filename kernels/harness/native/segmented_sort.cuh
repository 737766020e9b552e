// The kernels of a JIT-compiled variant of the native sort, which has ascending keys and 32-bit offsets.
#pragma once

#include "../common/arguments.hpp"

#include <primtune/native/sort/job.cuh>
#include <primtune/native/sort/kernels.cuh>

namespace primtune::native {

template <class Key, class Value> using segmented_sort_call = SegmentedSort<Key, Value, false, const int*, const int*>;

namespace sort {

// A variant that does not fit compiles to empty kernels, and its facts say why.
template <class Job, class Policy> struct Variant : Policy {
  using Pairs = typename Job::Pairs; // NOLINT(readability-redundant-typename): users have C++17

  static constexpr int bytes = shared_bytes<Policy, Pairs>;
  static constexpr int short_blocks = ShortSegments<Policy, Pairs>::blocks;

  __device__ static void sort_short(Job& job, const Call& call) {
    if constexpr (bytes <= max_shared_bytes) {
      run_short<Policy, Pairs>(call, job.begins, job.ends);
    }
  }

  __device__ static void sort_long(const Call& call) {
    if constexpr (bytes <= max_shared_bytes) {
      run_long<Policy, Pairs>(call);
    }
  }
};

// Its mangled name carries the numbers to the host, which then needs no GPU to read them.
template <int... Numbers> __device__ int facts = 0;

} // namespace sort
} // namespace primtune::native

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and numbers
// The other arguments are those of a Policy. The including source defines jit_call first.
#define PRIMTUNE_VARIANT(NAME, ...)                                                                                    \
  namespace primtune::native::sort {                                                                                   \
  using NAME = Variant<jit_call, Policy<__VA_ARGS__>>;                                                                 \
  __device__ int* facts_##NAME = &facts<NAME::bytes, __VA_ARGS__>;                                                     \
  extern "C" __global__ void clear_##NAME(Counters* counters) { run_clearing(counters); }                              \
  extern "C" __global__ void __launch_bounds__(short_threads, NAME::short_blocks) short_                               \
      ##NAME(jit_call job, Call call) {                                                                                \
    NAME::sort_short(job, call);                                                                                       \
  }                                                                                                                    \
  extern "C" __global__ void __launch_bounds__(NAME::threads, NAME::blocks) main_##NAME(Call call) {                   \
    NAME::sort_long(call);                                                                                             \
  }                                                                                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
