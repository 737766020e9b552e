// Calls of both segmented sorts, for logging_runtime.cpp. native_sorts_test.cpp has their rows.
#include "launches.hpp"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

// As PyTorch has them: no iterator, but enough for CUB.
struct RowOffsets {
  int stride;
  int first;

  __device__ int operator[](int row) const { return stride * (first + row); }
  __host__ __device__ RowOffsets& operator+=(int rows) {
    first += rows;
    return *this;
  }
};

namespace {

using Radix = cub::DeviceSegmentedRadixSort;
using BySize = cub::DeviceSegmentedSort;

struct alignas(8) Opaque {
  int halves[2]; // NOLINT(modernize-avoid-c-arrays)
};

struct Unaligned {
  int first;
  int second;
};

struct RowStart {
  __host__ __device__ int operator()(int row) const { return row * 16; }
};

const int* const offsets = of<int>();

// It prints the half that a DoubleBuffer ends in, as the size of a call of its own.
template <class Sort> void between_halves(const std::string& name, Sort sort) {
  cub::DoubleBuffer<float> keys(of<float>(), of<float>() + 8);
  cub::DoubleBuffer<long> values(of<long>(), of<long>() + 8);
  values.selector = 1;
  make(name, [&](void* storage, size_t& bytes) { return sort(storage, bytes, keys, values); });
  std::printf("call halves of %s\nsize %d%d\n", name.c_str(), 1 + keys.selector, 1 + values.selector);
}

auto radix(int items, int segments, int end_bit = 32, cudaStream_t stream = nullptr) {
  return [=](void* storage, size_t& bytes) {
    return Radix::SortPairs(storage, bytes, of<float>(), of<float>(), of<long>(), of<long>(), items, segments, offsets,
                            offsets + 1, 0, end_bit, stream);
  };
}

auto by_size(int items, int segments, cudaStream_t stream = nullptr) {
  return [=](void* storage, size_t& bytes) {
    return BySize::StableSortPairs(storage, bytes, of<float>(), of<float>(), of<long>(), of<long>(), items, segments,
                                   offsets, offsets + 1, stream);
  };
}

} // namespace

int main() {
  const size_t needed = make("radix", radix(many, 1000));
  make("radix with less storage", radix(many, 1000), needed - 1);
  make("radix of a few items", radix(100, 10));
  make("radix by some bits", radix(many, 1000, 13));
  make("radix by no bits", radix(many, 1000, 0));
  make("radix of no segments", radix(many, 0));
  make("radix in stock's class", radix(2 * many, 1000));
  make("radix in a policy's class", radix(4 * many, 1000));
  make("radix by some bits in a policy's class", radix(4 * many, 1000, 13));
  make("radix in a graph", radix(many, 1000, 32, captured_stream()));
  make("radix of a few items in a graph", radix(100, 10, 32, captured_stream()));
  make("radix of two passes in a graph", radix(many, 1000, 12, captured_stream()));
  make("by size", by_size(many, 1000));
  make("by size in a policy's class", by_size(4 * many, 500));
  make("by size in a graph", by_size(many, 501, captured_stream()));
  make("by size of a few items in a graph", by_size(100, 501, captured_stream()));
  make("by size of few segments in a graph", by_size(many, 500, captured_stream()));
  for (const int bits : {32, 30, 7, 6}) {
    between_halves("radix by " + std::to_string(bits), [=](void* storage, size_t& bytes, auto& keys, auto& values) {
      return Radix::SortPairs(storage, bytes, keys, values, many, 9, offsets, offsets + 1, 0, bits);
    });
  }
  between_halves("by size between halves", [](void* storage, size_t& bytes, auto& keys, auto& values) {
    return BySize::SortPairs(storage, bytes, keys, values, many, 9, offsets, offsets + 1);
  });

  const auto rows = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{});
  CALL("rows of structs", Radix::SortPairs, of<float>(), of<float>(), of<Opaque>(), of<Opaque>(), many, 9, rows,
       rows + 1);
  CALL("rows by subscript", Radix::SortPairs, of<float>(), of<float>(), of<Opaque>(), of<Opaque>(), many, 9,
       RowOffsets{16, 0}, RowOffsets{16, 1});
  CALL("begins and ends of two types", Radix::SortPairs, of<float>(), of<float>(), of<long>(), of<long>(), many, 9,
       offsets, rows);
  CALL("two types in a policy's class", Radix::SortPairs, of<float>(), of<float>(), of<long>(), of<long>(), 4 * many, 9,
       offsets, rows);
  CALL("two types by size", BySize::SortPairs, of<float>(), of<float>(), of<long>(), of<long>(), many, 9, offsets,
       rows);
  auto* odd = reinterpret_cast<Unaligned*>(of<int>() + 1);
  CALL("unaligned structs", Radix::SortPairs, of<float>(), of<float>(), odd, odd, many, 9, offsets, offsets + 1);
  CALL("keys", Radix::SortKeysDescending, of<unsigned>(), of<unsigned>(), many, 9, of<long>(), of<long>());
  CALL("keys in a policy's class", Radix::SortKeysDescending, of<unsigned>(), of<unsigned>(), 4 * many, 9, of<long>(),
       of<long>());
}
