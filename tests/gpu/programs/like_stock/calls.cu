// Calls of CUB and Thrust as programs make them. ENTRY names the function that this build supplies.
#include "calls.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <algorithm>

namespace {

// Hands out the call's storage, at whatever address that has.
struct Arena {
  using value_type = char;

  char* next;
  long allocations = 0;

  char* allocate(std::ptrdiff_t bytes) {
    ++allocations;
    next += bytes;
    return next - bytes;
  }
  static void deallocate(char* /*block*/, std::size_t /*bytes*/) {}
};

// The other half of a DoubleBuffer may hold anything, so the one that stock ends in is copied over it.
__global__ void show_sorted(Memory memory, int items) {
  for (auto i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x); i < items;
       i += static_cast<int>(gridDim.x * blockDim.x)) {
    static_cast<float*>(memory.first_output)[i] = memory.floats.values[i];
    static_cast<long*>(memory.second_output)[i] = memory.longs.keys[i];
  }
}

// `algorithm` takes an execution policy and a count, and returns the length of its output.
template <class Algorithm> Call thrusts(const char* name, long* count, Algorithm algorithm) {
  const auto make = [=](void* storage, std::size_t& bytes, int items, cudaStream_t stream) {
    if (storage == nullptr) {
      bytes = std::size_t{1} << 21U;
      return cudaSuccess;
    }
    Arena arena{static_cast<char*>(storage)};
    const long length = algorithm(thrust::cuda::par(arena).on(stream), items);
    const std::vector<long> outcome{length, arena.allocations};
    return cudaMemcpyAsync(count, outcome.data(), outcome.size() * sizeof(long), cudaMemcpyHostToDevice, stream);
  };
  return {name, make, true};
}

} // namespace

// The arguments may use `items`.
#define CALL(NAME, FUNCTION, ...)                                                                                      \
  Call {                                                                                                               \
    NAME, [=](void* storage, std::size_t& bytes, int items, cudaStream_t stream) {                                     \
      return cub::FUNCTION(storage, bytes, __VA_ARGS__);                                                               \
    }                                                                                                                  \
  }

namespace {

std::vector<Call> sorts(const Memory& m) {
  const auto first = [=](auto item) { return static_cast<decltype(item)*>(m.first_output); };
  const auto second = [=](auto item) { return static_cast<decltype(item)*>(m.second_output); };
  const auto segments = [](int items) { return items / segment_items; };
  return {CALL("sort", DeviceSegmentedRadixSort::SortPairs, m.floats.values, first(0.0F), m.longs.keys, second(0L),
               items, segments(items), m.offsets, m.offsets + 1, 0, 32, stream),
          CALL("sort by 31 bits", DeviceSegmentedRadixSort::SortPairs, m.floats.values, first(0.0F), m.longs.keys,
               second(0L), items, segments(items), m.offsets, m.offsets + 1, 0, 31, stream),
          {"sort between two buffers",
           [=](void* storage, std::size_t& bytes, int items, cudaStream_t stream) {
             cub::DoubleBuffer<float> keys(m.floats.values, first(0.0F));
             cub::DoubleBuffer<long> values(m.longs.keys, second(0L));
             const cudaError_t error = cub::DeviceSegmentedRadixSort::SortPairs(
                 storage, bytes, keys, values, items, segments(items), m.offsets, m.offsets + 1, 0, 32, stream);
             if (storage != nullptr) {
               show_sorted<<<64, 512, 0, stream>>>(m, items);
             }
             return error;
           }},
          CALL("sort of a long segment", DeviceSegmentedRadixSort::SortPairs, m.floats.values, first(0.0F),
               m.longs.keys, second(0L), items, 1, m.offsets, m.offsets + std::min(segments(items), 400), 0, 32,
               stream),
          {"sort by size",
           [=](void* storage, std::size_t& bytes, int items, cudaStream_t stream) {
             return cub::DeviceSegmentedSort::StableSortPairs(storage, bytes, m.floats.values, first(0.0F),
                                                              m.longs.keys, second(0L), items, segments(items),
                                                              m.offsets, m.offsets + 1, stream);
           },
           true}};
}

} // namespace

std::vector<Call> ENTRY(const Memory& memory) {
  const Memory m = memory;
  const auto first = [=](auto item) { return static_cast<decltype(item)*>(m.first_output); };
  const auto second = [=](auto item) { return static_cast<decltype(item)*>(m.second_output); };
  const auto wide = [](int items) { return static_cast<std::size_t>(items); };
  const auto segments = [](int items) { return items / segment_items; };
  // An empty vector's data() is null. This key is not zero, and is another before the inputs are filled.
  const auto future = [=](int items) { return cub::FutureValue<int>(items == 0 ? nullptr : m.ints.keys + 9); };
  const cuda::std::plus<> sum;
  using Byte = signed char;
  std::vector<Call> calls{
      CALL("sum of ints", DeviceScan::InclusiveSum, m.ints.values, first(0), items, stream),
      CALL("sum of ints, wide count", DeviceScan::InclusiveSum, m.ints.values, first(0), wide(items), stream),
      CALL("sum of ints in place", DeviceScan::InclusiveSum, m.ints.values, items, stream),
      CALL("sum of ints backwards", DeviceScan::InclusiveSum, thrust::make_reverse_iterator(m.ints.values + items),
           first(0), items, stream),
      CALL("sum of ints from a future", DeviceScan::ExclusiveScan, m.ints.values, first(0), sum, future(items), items,
           stream),
      CALL("sum of bytes", DeviceScan::InclusiveSum, m.bytes.values, first(Byte{}), items, stream),
      CALL("sum of doubles", DeviceScan::ExclusiveSum, m.doubles.values, first(0.0), items, stream),
      CALL("sum of doubles, wide count", DeviceScan::ExclusiveSum, m.doubles.values, first(0.0), wide(items), stream),
      CALL("encode ints", DeviceRunLengthEncode::Encode, m.ints.keys, first(0), second(0L), m.count, items, stream),
      CALL("encode bytes", DeviceRunLengthEncode::Encode, m.bytes.keys, first(Byte{}), second(0), m.count, items,
           stream),
      CALL("non-trivial runs", DeviceRunLengthEncode::NonTrivialRuns, m.ints.keys, first(0), second(0), m.count, items,
           stream),
      CALL("reduce by key", DeviceReduce::ReduceByKey, m.ints.keys, first(0), m.ints.values, second(0), m.count, sum,
           items, stream),
      CALL("reduce by key, wide count", DeviceReduce::ReduceByKey, m.ints.keys, first(0), m.ints.values, second(0),
           m.count, sum, wide(items), stream),
      CALL("sum by key", DeviceScan::InclusiveSumByKey, m.ints.keys, m.ints.values, first(0), items,
           cuda::std::equal_to<>{}, stream),
      CALL("unique", DeviceSelect::Unique, m.ints.keys, first(0), m.count, items, stream),
      CALL("flagged", DeviceSelect::Flagged, m.ints.values, m.ints.keys, first(0), m.count, items, stream),
      CALL("unique by key", DeviceSelect::UniqueByKey, m.ints.keys, m.ints.values, first(0), second(0), m.count, items,
           stream),
      CALL("total", DeviceReduce::Sum, m.ints.values, first(0), items, stream),
      CALL("totals of segments", DeviceSegmentedReduce::Sum, m.doubles.values, first(0.0), segments(items), m.offsets,
           m.offsets + 1, stream),
      thrusts("Thrust's scan", m.count,
              [=](auto policy, int items) {
                return thrust::inclusive_scan(policy, m.ints.values, m.ints.values + items, first(0)) - first(0);
              }),
      thrusts("Thrust's reduce by key", m.count,
              [=](auto policy, int items) {
                const int* keys = m.ints.keys;
                return thrust::reduce_by_key(policy, keys, keys + items, m.ints.values, first(0), second(0)).first -
                       first(0);
              }),
      thrusts("Thrust's reduce by key in place", m.count, [=](auto policy, int items) {
        int* keys = m.ints.keys;
        return thrust::reduce_by_key(policy, keys, keys + items, m.ints.values, keys, m.ints.values).first - keys;
      })};
  for (const Call& sort : sorts(m)) {
    calls.push_back(sort);
  }
  return calls;
}
