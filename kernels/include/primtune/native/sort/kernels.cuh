// The bodies of a sort's three kernels. Each lets the next start, which waits for it before it reads the lists.
#pragma once

#include "long_segments.cuh"
#include "short_segments.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::sort {

template <class Policy, class Pairs>
inline constexpr int shared_bytes = static_cast<int>(sizeof(typename LongSegments<Policy, Pairs>::Shared) <
                                                             sizeof(typename ShortSegments<Policy, Pairs>::Shared)
                                                         ? sizeof(typename ShortSegments<Policy, Pairs>::Shared)
                                                         : sizeof(typename LongSegments<Policy, Pairs>::Shared));

// One thread runs it.
PRIMTUNE_DEVICE void run_clearing(Counters* counters) {
  let_next_kernel_start();
  *counters = {};
}

template <class Policy, class Pairs, class Begins, class Ends>
PRIMTUNE_DEVICE void run_short(const Call& call, Begins& begins, Ends& ends) {
  __shared__ typename ShortSegments<Policy, Pairs>::Shared shared;
  let_next_kernel_start();
  ShortSegments<Policy, Pairs>::run(shared, call, begins, ends);
}

template <class Policy, class Pairs> PRIMTUNE_DEVICE void run_long(const Call& call) {
  __shared__ typename LongSegments<Policy, Pairs>::Shared shared;
  LongSegments<Policy, Pairs>::run(shared, call);
}

} // namespace primtune::native::sort
// NOLINTEND(readability-redundant-typename)
