#pragma once

#include "entry.cuh"

#include <primtune/native/run_lengths.cuh>

namespace primtune::native {

template <class Key, class Length> struct non_trivial_runs_call {
  using Job = RunLengths<Key, LongRuns<Length, Length, int>, unsigned>;
  __device__ static Job job(BufferList buffers, unsigned items) {
    return {buffers.as<Key>(0), {buffers.as<Length>(1), buffers.as<Length>(2), buffers.as<int>(3)}, items};
  }
};

} // namespace primtune::native
