// Runs a kernel's threads as coroutines, in a seeded random order. Threads change over only at barriers, shuffles and
// the look-back's reads and writes, so it shows a missing barrier or a torn read, but not a weak memory order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace primtune::emulation {

struct Index {
  unsigned x = 0;
};

// Of the thread that is running.
inline Index thread_index;
inline Index block_index;
inline Index grid_size;

struct Grid {
  int blocks = 1;
  int threads = 32;
  int resident_blocks = 4;
  std::size_t shared_bytes = 0;
  std::uint64_t seed = 0;
};

// Blocks start in order, with rubbish in their shared memory. It throws if threads wait for each other for ever.
void launch(const Grid& grid, const std::function<void(void* shared)>& kernel);

void let_others_run();
void wait_for_block();

// It waits for the whole warp, and returns what each lane passed.
std::array<unsigned, 32> exchange_in_warp(unsigned word);

// The copy is made only when the thread waits for it.
void defer_copy(void* to, const void* from, std::size_t bytes);
void make_deferred_copies();

} // namespace primtune::emulation
