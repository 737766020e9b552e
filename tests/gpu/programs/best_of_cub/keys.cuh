// Keys in runs, and items or flags of which a share is not zero. They are drawn in another way than the tuner's.
#pragma once

#include "../side_by_side.cuh"
#include "shapes.hpp"

namespace best_of_cub {

// Run k starts at a random place within the k-th stretch of the mean length.
__device__ inline long run_at(std::size_t i, int longest) {
  const double stretches = static_cast<double>(i) * 2 / (longest + 1);
  const auto stretch = static_cast<long>(stretches);
  return stretches < static_cast<double>(stretch) + (side_by_side::scrambled(stretch) * 0x1p-32) ? stretch - 1
                                                                                                 : stretch;
}

// It returns the number of runs, or of the keys that are not zero.
template <class Key> int draw_keys(Key* keys, const Shape& shape, int items) {
  using namespace side_by_side;
  static auto* const total = allocated<int>(1);
  int* sum = total;
  const bool are_runs = shape.name == "runs";
  const int number = shape.number;
  require(cudaMemset(sum, 0, sizeof(int)));
  constexpr int threads = 1 << 18;
  run_for_each(threads, [=] __device__(std::size_t first) {
    int own = 0;
    for (auto i = static_cast<int>(first); i < items; i += threads) {
      if (are_runs) {
        keys[i] = static_cast<Key>(run_at(i, number));
        own += i == 0 || run_at(i, number) != run_at(i - 1, number) ? 1 : 0;
      } else {
        const bool is_kept = static_cast<int>(scrambled(i) % 100) < number;
        keys[i] = static_cast<Key>(is_kept ? 1 + (i % 100) : 0);
        own += is_kept ? 1 : 0;
      }
    }
    atomicAdd(sum, own);
  });
  int count = 0;
  require(cudaMemcpy(&count, sum, sizeof(count), cudaMemcpyDeviceToHost));
  return count;
}

// There is one array, so they last until the next call.
inline Operands with_keys(Operands on, const Shape& shape, int key_bytes) {
  static void* const keys = side_by_side::allocated<std::int64_t>(sizes_for(Kind::on_runs).back());
  const auto draw = [&](auto key) { return draw_keys(static_cast<decltype(key)*>(keys), shape, on.items); };
  on.keys = keys;
  switch (key_bytes) {
  case 1:
    on.segments = draw(std::int8_t{});
    break;
  case 2:
    on.segments = draw(std::int16_t{});
    break;
  case 4:
    on.segments = draw(std::int32_t{});
    break;
  default:
    on.segments = draw(std::int64_t{});
  }
  return on;
}

} // namespace best_of_cub
