// The arguments of every kernel that primtune launches. Host and device both compile this file.
#pragma once

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune {

inline constexpr int max_buffers = 5;
inline constexpr int max_runtime_values = 3;
inline constexpr int max_element_bytes = 128;
inline constexpr int max_carry_bytes = 2 * max_element_bytes;
inline constexpr int max_shared_bytes = 48 * 1024;

enum class Scalar { integer, boolean, f16, bf16, f32, f64 };

// A number within an element.
struct Member {
  int offset;
  int bytes;
  Scalar kind;
};

struct Members {
  const Member* list;
  int count;
};

// Of the lengths of runs. Each has one number: the mean if it is geometric, and else the longest.
enum class Distribution { uniform, geometric, zipf, constant };

// How the members of values are made for a user's operator. Each is exact under some operators and telling under
// others.
enum class Recipe { units, differences, rising, falling };

// One call of an operation.
struct OperationCall {
  void* buffers[max_buffers];
  // Look-back state is one array, or three when a value and its status do not fit one word.
  void* state[3];
  unsigned long long items;
  int tiles;
  // CUB's kernels get these two at run time, and literals would compile to other code.
  int first_tile = 0;
  long long one = 1;
  const void* initial = nullptr; // on the host: what an exclusive scan starts from, with a user's type or operator
  int stand_in = 0;              // which of a panel's calls a consumer makes
};

// Making an input, or the reference output for it.
struct FixtureCall {
  void* buffers[max_buffers];
  unsigned long long items;
  unsigned long long max_run; // 0 makes all keys equal
  unsigned long long chunk;   // items per thread
  void* carries;              // max_carry_bytes per chunk
  int form;
  Distribution distribution;
  float exponent;     // of a Zipf distribution
  Members members[2]; // of each input, where a user's type or operator is involved
  Recipe recipe;
  const void* initial; // as in OperationCall, on the device
};

// Giving elements the expected bytes where they differ only in padding, or in rounding within the tolerance.
struct ForgiveCall {
  unsigned char* actual;
  const unsigned char* expected;
  unsigned long long items;
  int element_bytes;
  Members members;
  double* scales; // for each member, its largest expected magnitude
  double tolerance;
  unsigned char poison;
};

// Of integers of up to 64 bits.
struct SequenceCall {
  unsigned char* elements;
  unsigned long long items;
  int element_bytes;
  unsigned long long first;
  unsigned long long step;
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
