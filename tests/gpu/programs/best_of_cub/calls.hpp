// Calls for which a user has a choice of algorithms. Each source of them is built into a shared library.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace best_of_cub {

// Sums of any range of the numbers are small, and so exact.
struct Operands {
  int items = 0;
  int segments = 0; // or the runs of the keys, or the keys that are not zero
  int size = 0;     // of each segment, if they are equal
  const int* offsets = nullptr;
  const void* keys = nullptr;
  const float* floats = nullptr;
  const double* doubles = nullptr;
  const std::int32_t* ints = nullptr;
  const std::int64_t* longs = nullptr;
  const float* random_floats = nullptr;
  const std::int32_t* random_ints = nullptr;

  void* out = nullptr; // room for 16 bytes an item, and then for a count
  void* storage = nullptr;
  std::size_t storage_bytes = 0;
  cudaStream_t stream = nullptr;
};

enum class Kind { reduction, reduction_by_size, sort, scan, on_runs, selection };

struct Call {
  const char* task; // calls with the same one give the same output
  const char* way;
  Kind kind;
  int bytes_per_item; // that must move
  int bytes_per_segment;
  cudaError_t (*run)(Operands);
  int key_bytes = 0;
  int flagged_bytes = 0; // of an item that must be read only if its sector holds one that is kept
};

} // namespace best_of_cub

#define BEST_OF_CUB_CALLS                                                                                              \
  extern "C" __attribute__((visibility("default"))) void list_calls(std::vector<best_of_cub::Call>& calls)
