// The arguments of every kernel that primtune launches. Host and device both compile this file.
#pragma once

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune {

inline constexpr int max_buffers = 5;
inline constexpr int max_runtime_values = 3;
inline constexpr int max_carry_bytes = 64;
inline constexpr int max_shared_bytes = 48 * 1024;

// One call of a primitive.
struct Call {
  void* buffers[max_buffers];
  // Look-back state is one array, or three when a value and its status do not fit one word.
  void* state[3];
  unsigned long long items;
  int tiles;
  // CUB's kernels get these two at run time, and literals would compile to other code.
  int first_tile = 0;
  long long one = 1;
};

// Making an input, or the reference output for it.
struct FixtureCall {
  void* buffers[max_buffers];
  unsigned long long items;
  unsigned long long max_run; // 0 makes all keys equal
  unsigned long long chunk;   // items per thread
  void* carries;              // max_carry_bytes per chunk
  int form;
};

struct CompareCall {
  const unsigned char* actual;
  const unsigned char* expected; // null compares with the poison
  unsigned long long bytes;
  unsigned* differs;
  unsigned char poison;
};

struct FlushCall {
  void* lines;
  unsigned long long bytes;
  float* megahertz;
};

struct HoldCall {
  const volatile int* released;
  unsigned long long limit_ns;
};

struct SpinCall {
  unsigned long long span_ns;
  long long* longest_gap_ns;
};

} // namespace primtune
// NOLINTEND(modernize-avoid-c-arrays)
