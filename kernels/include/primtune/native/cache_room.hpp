// Shared memory and the L1 cache divide one store, and the driver gives the first all that the resident blocks could
// use. In what is then left, a gather runs at half speed. The tuner's prior follows this too.
#pragma once

namespace primtune::native {

// Of a Hopper multiprocessor.
inline constexpr int most_shared_bytes = 228 * 1024;
inline constexpr int shared_bytes_beside_a_cache = 196 * 1024; // the next smaller division
inline constexpr int reserved_for_a_block = 1024;

// The blocks that a multiprocessor holds, if registers are no limit.
constexpr int resident_blocks(int threads, int shared_bytes) {
  const int by_threads = 2048 / (threads < 64 ? 64 : threads);
  const int by_memory = most_shared_bytes / (shared_bytes + reserved_for_a_block);
  return by_threads < by_memory ? by_threads : by_memory;
}

// A block asks for more than it needs, so that fewer fit, however few registers a user's functions take.
constexpr int padded_for_the_cache(int threads, int shared_bytes) {
  constexpr int granule = 128;
  int padded = (shared_bytes + granule - 1) / granule * granule;
  while (resident_blocks(threads, padded) * (padded + reserved_for_a_block) > shared_bytes_beside_a_cache) {
    padded += granule;
  }
  return padded;
}

} // namespace primtune::native
