// Calls as libraries write them. Each source of them is built into a shared library, with and without the headers.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace library_calls {

// The inputs have `items` elements and one more. Sums of any range of the numbers are small, and so exact.
struct Operands {
  int items = 0;
  const std::int32_t* labels = nullptr; // ascending, in runs of about 8
  const std::int64_t* wide_labels = nullptr;
  const std::uint8_t* flags = nullptr; // 0 or 1, changing where the labels do
  const std::int32_t* ints = nullptr;
  const std::int64_t* longs = nullptr; // twice as many
  const float* floats = nullptr;       // twice as many
  const double* doubles = nullptr;     // twice as many
  const std::uint16_t* halves = nullptr;
  const std::uint16_t* bfloats = nullptr;
  const std::uint32_t* random_words = nullptr;
  const std::int32_t* places = nullptr; // random, below `items`

  // Room for 16 bytes an item in each.
  void* first = nullptr;
  void* second = nullptr;
  int* runs = nullptr;

  void* storage = nullptr;
  std::size_t storage_bytes = 0;
  cudaStream_t stream = nullptr;
};

struct Call {
  const char* name;
  // That must move for each item and for each run, if memory bounds the call. Else both are 0.
  double bytes_per_item;
  double bytes_per_run;
  cudaError_t (*run)(Operands);
  bool rounds = false; // its first output has floats that depend on the order of folding
};

} // namespace library_calls

#define LIBRARY_CALLS                                                                                                  \
  extern "C" __attribute__((visibility("default"))) void list_calls(std::vector<library_calls::Call>& calls)
