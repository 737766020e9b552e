// Kernels that checking and timing need for every operation.
#pragma once

#include "members.hpp"

namespace primtune {

__device__ inline unsigned long long global_ns() {
#ifdef __HIP__
  // Its rate is 100 MHz, or a quarter of that on older cards. Only ratios and generous limits are taken from it.
  return 10ULL * static_cast<unsigned long long>(wall_clock64());
#else
  unsigned long long ns = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
  return ns;
#endif
}

// RDNA's counter of cycles has 20 bits, and so spans less than a flush.
#if defined(__HIP__) && __AMDGCN_WAVEFRONT_SIZE == 32
inline constexpr long long cycle_mask = (1LL << 20) - 1;
#else
inline constexpr long long cycle_mask = -1;
#endif

__device__ inline unsigned long long first_index() {
  return static_cast<unsigned long long>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline unsigned long long stride() { return static_cast<unsigned long long>(gridDim.x) * blockDim.x; }

__device__ inline bool is_poison(const unsigned char* element, const ForgiveCall& call) {
  bool is_so = true;
  for (int i = 0; i < call.element_bytes; ++i) {
    is_so = is_so && element[i] == call.poison;
  }
  return is_so;
}

} // namespace primtune

extern "C" __global__ void primtune_find_scales(primtune::ForgiveCall call) {
  for (int m = 0; m < call.members.count; ++m) {
    const primtune::Member member = call.members.list[m];
    double largest = 0;
    for (auto i = primtune::first_index(); primtune::is_real(member) && i < call.items; i += primtune::stride()) {
      const double value = primtune::magnitude(primtune::value_of(call.expected + (i * call.element_bytes), member));
      largest = primtune::is_finite(value) && value > largest ? value : largest;
    }
    // Positive doubles are in the order of their bits.
    atomicMax(reinterpret_cast<unsigned long long*>(call.scales + m), __builtin_bit_cast(unsigned long long, largest));
  }
}

extern "C" __global__ void primtune_forgive(primtune::ForgiveCall call) {
  for (auto i = primtune::first_index(); i < call.items; i += primtune::stride()) {
    unsigned char* actual = call.actual + (i * call.element_bytes);
    const unsigned char* expected = call.expected + (i * call.element_bytes);
    // As a float, poison is close to zero: an element that was not written, or should not be, is never forgiven.
    if (!primtune::is_poison(actual, call) && !primtune::is_poison(expected, call) &&
        primtune::is_close(actual, expected, call.members, call.scales, call.tolerance)) {
      for (int byte = 0; byte < call.element_bytes; ++byte) {
        actual[byte] = expected[byte];
      }
    }
  }
}

// The array that a constant or a counting iterator stands for.
extern "C" __global__ void primtune_fill_sequence(primtune::SequenceCall call) {
  for (auto i = primtune::first_index(); i < call.items; i += primtune::stride()) {
    const unsigned long long number = call.first + (i * call.step);
    for (int byte = 0; byte < call.element_bytes; ++byte) {
      call.elements[(i * call.element_bytes) + byte] = static_cast<unsigned char>(number >> (8 * byte));
    }
  }
}

extern "C" __global__ void primtune_compare(primtune::CompareCall call) {
  unsigned difference = 0;
#pragma unroll 8
  for (auto i = primtune::first_index(); i < call.bytes; i += primtune::stride()) {
    difference |= call.actual[i] ^ (call.expected != nullptr ? call.expected[i] : call.poison);
  }
  if (difference != 0) {
    *call.differs = 1;
  }
}

// Overwrites the last-level cache, and measures the clock while it is at it.
extern "C" __global__ void primtune_flush(primtune::FlushCall call) {
  auto start_ns = primtune::global_ns();
  auto start_cycles = clock64();
  for (auto i = primtune::first_index(); i < call.bytes / sizeof(uint4); i += primtune::stride()) {
    static_cast<uint4*>(call.lines)[i] = uint4{};
  }
  if (primtune::first_index() == 0) {
    if constexpr (primtune::cycle_mask != -1) {
      start_ns = primtune::global_ns();
      start_cycles = clock64();
    }
    // The timer ticks as slowly as once a microsecond, so a shorter span would be too coarse.
    constexpr unsigned long long min_span_ns = 16000;
    auto span_ns = primtune::global_ns() - start_ns;
    while (span_ns < min_span_ns) {
      span_ns = primtune::global_ns() - start_ns;
    }
    *call.megahertz =
        1000.0F * static_cast<float>((clock64() - start_cycles) & primtune::cycle_mask) / static_cast<float>(span_ns);
  }
}

// Holds the stream while the host queues work behind it, so that launch latency stays out of the timings.
// The limit ends the wait if the host blocks first.
extern "C" __global__ void primtune_hold(primtune::HoldCall call) {
  const auto start_ns = primtune::global_ns();
  while (*call.released == 0 && primtune::global_ns() - start_ns < call.limit_ns) {
  }
}

// Watches the timer, which jumps when the GPU is handed to another process for a while.
extern "C" __global__ void primtune_spin(primtune::SpinCall call) {
  const auto start_ns = primtune::global_ns();
  long long longest_ns = 0;
  for (auto previous_ns = start_ns; previous_ns - start_ns < call.span_ns;) {
    const auto now_ns = primtune::global_ns();
    // Signed, so that a timer which is set back shows no gap.
    const auto gap_ns = static_cast<long long>(now_ns - previous_ns);
    longest_ns = gap_ns > longest_ns ? gap_ns : longest_ns;
    previous_ns = now_ns;
  }
  *call.longest_gap_ns = longest_ns;
}
