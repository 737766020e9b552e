// One list of calls, which calls.cu supplies three times: as stock, with the headers, and with PRIMTUNE_NATIVE too.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

inline constexpr int most_items = 1 << 22;

// Keys come in short runs. Values are small whole numbers, so that their sums are exact in any order.
template <class T> struct Inputs {
  T* keys;
  T* values;
};

// The device memory that every call works on. The inputs are filled afresh for each.
struct Memory {
  Inputs<signed char> bytes;
  Inputs<int> ints;
  Inputs<float> floats;
  Inputs<long> longs;
  Inputs<double> doubles;
  int* offsets; // of segments of `segment_items`
  void* first_output;
  void* second_output;
  long* count;
};

inline constexpr int segment_items = 500;

struct Call {
  std::string name;
  std::function<cudaError_t(void* storage, std::size_t& bytes, int items, cudaStream_t stream)> make;
  bool waits = false; // for its result, and so cannot be captured
};

std::vector<Call> stock_calls(const Memory& memory);
std::vector<Call> default_calls(const Memory& memory);
std::vector<Call> native_calls(const Memory& memory);
