// The buffers of the calls, made on the device as a function of the place alone.
#pragma once

#include "../side_by_side.cuh"
#include "calls.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace library_calls {

using namespace side_by_side;

// Each sixteen places hold two runs, cut at random.
__device__ inline int label_at(std::size_t i) {
  return static_cast<int>((i / 16 * 2) + (i % 16 > scrambled(i / 16) % 15 ? 1 : 0));
}

// For up to so many items. The outputs have room for a count of runs behind them.
inline Operands operands_for(std::size_t items) {
  const std::size_t count = items + 2;
  const auto label = [] __device__(std::size_t i) { return label_at(i); };
  const auto number = [] __device__(std::size_t i) { return number_at(i); };
  Operands on;
  on.labels = made<std::int32_t>(count, label);
  on.wide_labels = made<std::int64_t>(count, label);
  on.flags = made<std::uint8_t>(count, [] __device__(std::size_t i) { return label_at(i) % 2; });
  on.ints = made<std::int32_t>(count, number);
  on.longs = made<std::int64_t>(2 * count, number);
  on.floats = made<float>(2 * count, number);
  on.doubles = made<double>(2 * count, number);
  on.halves = reinterpret_cast<const std::uint16_t*>(made<__half>(count, number));
  on.bfloats = reinterpret_cast<const std::uint16_t*>(made<__nv_bfloat16>(count, number));
  on.random_words = made<std::uint32_t>(count, [] __device__(std::size_t i) { return scrambled(i); });
  on.places = allocated<std::int32_t>(count);
  on.first = allocated<char>(16 * count);
  on.second = allocated<char>(16 * count);
  on.runs = allocated<int>(1);
  on.storage_bytes = (1U << 20U) + items;
  on.storage = allocated<char>(on.storage_bytes);
  require(cudaStreamCreate(&on.stream));
  return on;
}

inline Operands with_items(Operands on, int items) {
  on.items = items;
  auto* places = const_cast<std::int32_t*>(on.places);
  run_for_each(items, [=] __device__(std::size_t i) { places[i] = static_cast<int>(scrambled(i) % items); });
  return on;
}

} // namespace library_calls
