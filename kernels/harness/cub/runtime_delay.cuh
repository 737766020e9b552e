// Look-back delays whose times are read at run time, so that one build screens all of them.
// Their register use can differ from the real constructors', so their timings only ever choose what to build next.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

// The kind, the delay and the L2 write latency.
extern "C" {
__constant__ unsigned primtune_runtime_values[primtune::max_runtime_values]; // NOLINT(modernize-avoid-c-arrays)
}

namespace primtune {

// CUB's `fixed` constructor, and with a delay of 0 its `none`. It holds no state, so it compiles almost as they do.
struct runtime_fixed_delay {
  struct delay_t {
    __device__ void operator()() const { cub::detail::delay(static_cast<int>(primtune_runtime_values[1])); }
  };

  __device__ explicit runtime_fixed_delay(unsigned /*tile*/) {
    cub::detail::delay(static_cast<int>(primtune_runtime_values[2]));
  }

  __device__ delay_t operator()() const { return {}; }
};

// CUB's six exponential constructors.
class runtime_exponential_delay {
  enum kind : unsigned {
    backoff = 2,
    backoff_jitter,
    backoff_jitter_window,
    backon_jitter_window,
    backon_jitter,
    backon
  };

  __device__ static unsigned chosen() { return primtune_runtime_values[0]; }
  __device__ static bool shrinks() { return chosen() >= backon_jitter_window; }

  unsigned random_;
  unsigned ns_ = primtune_runtime_values[1];

public:
  // Called once for each failed poll of a predecessor tile.
  struct delay_t {
    unsigned ns;
    unsigned& random;

    __device__ void operator()() {
      const unsigned next = shrinks() ? ns >> 1U : ns << 1U;
      if (chosen() == backoff || chosen() == backon) {
        __nanosleep(ns);
      } else {
        const bool windowed = chosen() == backoff_jitter_window || chosen() == backon_jitter_window;
        const unsigned low = windowed ? min(ns, next) : 0;
        const unsigned high = windowed ? max(ns, next) : ns;
        random = (random * 16807U) & 0x7fffffffU;
        __nanosleep(low + random % (high + 1 - low));
      }
      ns = next;
    }
  };

  __device__ explicit runtime_exponential_delay(unsigned tile) : random_(tile) {
    __nanosleep(primtune_runtime_values[2]);
  }

  __device__ delay_t operator()() {
    if (shrinks()) {
      ns_ >>= 1U;
    }
    return {ns_, random_};
  }
};

template <class Row, class Constructor> struct with_delay : Row {
  struct detail {
    using delay_constructor_t = Constructor;
  };
};

} // namespace primtune
