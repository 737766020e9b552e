// The further instructions that this kernel needs. The host's tests bring an emulation of them.
#pragma once

#include "../hardware.cuh"

#ifdef __CUDACC__
namespace primtune::native::reduction {

// Both are atomic, order nothing else, and return the word as it was.
PRIMTUNE_DEVICE unsigned long long add_to_word(unsigned long long* word, unsigned long long amount) {
  return atomicAdd(word, amount);
}

PRIMTUNE_DEVICE unsigned long long set_word_if_zero(unsigned long long* word, unsigned long long value) {
  return atomicCAS(word, 0ULL, value);
}

// A lane that has none so far on keeps its own.
PRIMTUNE_DEVICE unsigned from_later_lane(unsigned word, int distance) {
  return __shfl_down_sync(~0U, word, static_cast<unsigned>(distance));
}

// It is a barrier too.
PRIMTUNE_DEVICE bool any_in_block(bool vote) { return __syncthreads_or(vote ? 1 : 0) != 0; }

} // namespace primtune::native::reduction
#endif
