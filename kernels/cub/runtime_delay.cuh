// A look-back delay whose kind and times are read at run time, so that one build screens all of them.
// Its register use can differ from the real constructors', so its timings only ever choose what to build next.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

// The kind, the delay and the L2 write latency.
extern "C" {
__constant__ unsigned primtune_runtime_values[primtune::max_runtime_values]; // NOLINT(modernize-avoid-c-arrays)
}

namespace primtune {

class runtime_delay {
  enum kind : unsigned {
    none,
    fixed,
    backoff,
    backoff_jitter,
    backoff_jitter_window,
    backon_jitter_window,
    backon_jitter,
    backon
  };

  __device__ static unsigned chosen() { return primtune_runtime_values[0]; }
  __device__ static bool shrinks() { return chosen() >= backon_jitter_window; }

  // Only CUB's two simplest constructors skip sleeping on a small grid.
  __device__ static void sleep(unsigned ns) {
    if (chosen() <= fixed) {
      cub::detail::delay(static_cast<int>(ns));
    } else {
      __nanosleep(ns);
    }
  }

  unsigned random_;
  unsigned ns_ = primtune_runtime_values[1];

public:
  // Called once for each failed poll of a predecessor tile.
  struct delay_t {
    unsigned ns;
    unsigned& random;

    __device__ void operator()() {
      if (chosen() <= fixed) {
        sleep(chosen() == none ? 0 : ns);
        return;
      }
      const unsigned next = shrinks() ? ns >> 1U : ns << 1U;
      if (chosen() == backoff || chosen() == backon) {
        sleep(ns);
      } else {
        const bool windowed = chosen() == backoff_jitter_window || chosen() == backon_jitter_window;
        const unsigned low = windowed ? min(ns, next) : 0;
        const unsigned high = windowed ? max(ns, next) : ns;
        random = (random * 16807U) & 0x7fffffffU;
        sleep(low + random % (high + 1 - low));
      }
      ns = next;
    }
  };

  __device__ explicit runtime_delay(unsigned tile) : random_(tile) { sleep(primtune_runtime_values[2]); }

  __device__ delay_t operator()() {
    if (shrinks()) {
      ns_ >>= 1U;
    }
    return {ns_, random_};
  }
};

template <class Row> struct with_runtime_delay : Row {
  struct detail {
    using delay_constructor_t = runtime_delay;
  };
};

} // namespace primtune
