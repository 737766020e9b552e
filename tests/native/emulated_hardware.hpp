// What primtune/native/hardware.cuh and CUDA's built-in names do, on the emulated GPU.
#pragma once

#include "native/emulated_gpu.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <stdexcept>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __device__
#define PRIMTUNE_DEVICE inline

namespace primtune::native {

using std::max;
using std::memcpy;
using std::min;

inline const emulation::Index& threadIdx = emulation::thread_index;
inline const emulation::Index& blockIdx = emulation::block_index;
inline const emulation::Index& gridDim = emulation::grid_size;

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

inline int __popc(unsigned word) { return std::popcount(word); }
inline int __clz(int word) { return std::countl_zero(static_cast<unsigned>(word)); }
inline int __ffs(int word) { return word == 0 ? 0 : 1 + std::countr_zero(static_cast<unsigned>(word)); }

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return static_cast<unsigned>(((std::uint64_t{high} << 32U) | low) >> by);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return (high << by) | (low >> (32 - by)); }

inline void __syncthreads() { emulation::wait_for_block(); }
inline void __syncwarp() { emulation::exchange_in_warp(0); }

inline unsigned __shfl_sync(unsigned /*lanes*/, unsigned word, int source) {
  return emulation::exchange_in_warp(word).at(static_cast<unsigned>(source) % 32);
}

inline unsigned sum_of_lanes(unsigned word) {
  const auto words = emulation::exchange_in_warp(word);
  return std::reduce(words.begin(), words.end());
}

inline unsigned max_of_lanes(unsigned word) { return std::ranges::max(emulation::exchange_in_warp(word)); }

inline unsigned __ballot_sync(unsigned /*lanes*/, bool vote) {
  return sum_of_lanes(vote ? 1U << (threadIdx.x % 32) : 0);
}
// NOLINTEND(bugprone-reserved-identifier)

inline void sleep_for(unsigned /*nanoseconds*/) { emulation::let_others_run(); }

inline void fence() { emulation::let_others_run(); }

inline void start_copy(void* shared, const void* global) { emulation::defer_copy(shared, global, 16); }
inline void start_word_copy(unsigned* shared, const unsigned* global) { emulation::defer_copy(shared, global, 4); }
inline void wait_for_copies() { emulation::make_deferred_copies(); }

inline void load_word(const unsigned long long* from, unsigned long long& word) {
  emulation::let_others_run();
  word = *from;
}

inline void load_pair(const unsigned long long* from, unsigned long long& low, unsigned long long& high) {
  load_word(from, low);
  load_word(from + 1, high);
}

inline void store_word(unsigned long long* to, unsigned long long word) {
  emulation::let_others_run();
  *to = word;
}

inline void store_pair(unsigned long long* to, unsigned long long low, unsigned long long high) {
  store_word(to, low);
  store_word(to + 1, high);
}

inline void wait_for_previous_kernel() {}

inline std::uintptr_t furthest_prefetch = 0;

inline void prefetch_line(const volatile void* address) {
  furthest_prefetch = max(furthest_prefetch, reinterpret_cast<std::uintptr_t>(address));
  static_cast<void>(*static_cast<const volatile char*>(address));
}
template <class T> void make_opaque(T& /*value*/) {}
template <int Bytes> void assume_aligned(const volatile void* address) {
  if (reinterpret_cast<std::uintptr_t>(address) % Bytes != 0) {
    throw std::logic_error("an address is not as aligned as the kernel assumes");
  }
}

} // namespace primtune::native
