// Segmented reductions for logging_runtime.cpp. native_reductions_test.cpp has their rows.
#include "launches.hpp"

#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace {

using Segmented = CUB_NS_QUALIFIER::DeviceSegmentedReduce;

template <int Words> struct Wide {
  int words[Words]; // NOLINT(modernize-avoid-c-arrays)
};

struct Later {
  template <class T> __device__ T operator()(const T& /*earlier*/, const T& later) const { return later; }
};

template <int Plus> struct RowEdge {
  __host__ __device__ int operator()(int row) const { return (row + Plus) * 16; }
};

template <int Plus> auto edges() {
  return THRUST_NS_QUALIFIER::make_transform_iterator(THRUST_NS_QUALIFIER::make_counting_iterator(0), RowEdge<Plus>{});
}

const int* const offsets = of<int>();

auto sum(int segments, cudaStream_t stream = nullptr) {
  return [=](void* storage, size_t& bytes) {
    return Segmented::Sum(storage, bytes, of<float>(), of<float>(), segments, offsets, offsets + 1, stream);
  };
}

void with_offsets() {
  make("sum", sum(1000));
  make("one segment", sum(1));
  make("no segments", sum(0));
  make("in a graph", sum(1000, captured_stream()));
  make("in stock's class", sum(2 * many));
  make("in a policy's class", sum(4 * many));
  CALL("Thrust's pointers", Segmented::Sum, THRUST_NS_QUALIFIER::device_pointer_cast(of<float>()), of<float>(), 9,
       offsets, offsets);
  CALL("argmax", Segmented::ArgMax, of<float>(), of<CUB_NS_QUALIFIER::KeyValuePair<int, float>>(), 9, of<long>(),
       of<long>());
  CALL("argmin by its class", Segmented::ArgMin, of<short>(), of<CUB_NS_QUALIFIER::KeyValuePair<int, short>>(), 9,
       offsets, offsets);
  CALL("a plain row", Segmented::Max, of<int>(), of<int>(), 9, offsets, offsets);
  CALL("iterators", Segmented::Min, edges<0>(), THRUST_NS_QUALIFIER::make_discard_iterator(), 9, edges<0>(),
       edges<1>());
  CALL("two kinds of offset", Segmented::Reduce, of<Wide<2>>(), of<Wide<2>>(), 9, offsets, of<long>(), Later{},
       Wide<2>{});
#if CUB_VERSION >= 300000
  CALL("over 2^31 segments", Segmented::Reduce, of<Wide<2>>(), of<Wide<2>>(), 3'000'000'000, offsets, of<long>(),
       Later{}, Wide<2>{});
#endif
  CALL("too wide", Segmented::Reduce, of<Wide<9>>(), of<Wide<9>>(), 9, offsets, offsets, Later{}, Wide<9>{});
}

void of_one_size() {
#if CUB_VERSION >= 300100
  for (const int size : {0, 16, 17, 32, 33, 512, 513, 2048, 2049, 4096}) {
    CALL("size " + std::to_string(size), Segmented::Sum, of<float>(), of<float>(), 1 << 16, size);
  }
  CALL("size 20 of few segments", Segmented::Sum, of<float>(), of<float>(), 60000, 20);
  CALL("size 600 of few segments", Segmented::Sum, of<float>(), of<float>(), 8000, 600);
  CALL("size 20 without batches", Segmented::Min, of<float>(), of<float>(), 1 << 16, 20);
  CALL("size 2^20 without batches", Segmented::Min, of<float>(), of<float>(), 8, 1 << 20);
  CALL("size 20 of no segments", Segmented::Sum, of<float>(), of<float>(), 0, 20);
  CALL("size 20 in a policy's class", Segmented::Sum, of<float>(), of<float>(), 4 * many, 20);
  CALL("size 20 of argmax", Segmented::ArgMax, of<float>(), of<cuda::std::pair<int, float>>(), 1 << 16, 20);
  CALL("size 20 with no row", Segmented::Max, of<short>(), of<short>(), 1 << 16, 20);
#endif
}

} // namespace

int main() {
  with_offsets();
  of_one_size();
}
