#pragma once

#include "entry.cuh"

#include <primtune/native/run_lengths.cuh>

namespace primtune::native {

template <class Key, class Length> struct encode_call {
  using Job = RunLengths<Key, EncodedRuns<Key, Length, int>, unsigned>;
  __device__ static Job job(BufferList buffers, unsigned items) {
    return {buffers.as<Key>(0), {buffers.as<Key>(1), buffers.as<Length>(2), buffers.as<int>(3)}, items};
  }
};

} // namespace primtune::native
