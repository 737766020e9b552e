// Calls whose iterators and functors the adapters must wrap for the native kernels.
#include "../../../consumers/programs/cubs_ways.cuh"
#include "common.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

namespace library_calls {
namespace {

using Strict = Forwarding<TwoSums>;
using Sum = OfConstantInts<cuda::std::plus<>>;
using Equal = OfConstantInts<cuda::std::equal_to<>>;

template <class Iterator = Strict> Iterator over(const void* ints) {
  return {{static_cast<int*>(const_cast<void*>(ints))}}; // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

// Segments of 37 items.
struct Bounds : OverInts<Bounds> {
  int first = 0;

  __host__ __device__ int operator[](int i) const { return 37 * (first + i); }
  __host__ __device__ int operator[](unsigned i) const { return (*this)[static_cast<int>(i)]; }
  __host__ __device__ Bounds operator+(long i) const { return {{}, first + static_cast<int>(i)}; }
  template <class Index> __host__ __device__ void operator+=(Index i) { first += static_cast<int>(i); }
};

cudaError_t scan(Operands on) {
  return cub::DeviceScan::InclusiveSum(on.storage, on.storage_bytes, over(on.ints), over(on.first), on.items,
                                       on.stream);
}

cudaError_t scan_by_key(Operands on) {
  return cub::DeviceScan::InclusiveScanByKey(on.storage, on.storage_bytes, over(on.labels), over(on.ints),
                                             over(on.first), Sum{}, on.items, Equal{}, on.stream);
}

cudaError_t reduce_by_key(Operands on) {
  return cub::DeviceReduce::ReduceByKey(on.storage, on.storage_bytes, over(on.labels), over<TwoSubscripts>(on.first),
                                        over(on.ints), over<TwoSubscripts>(on.second), over(on.runs), Sum{}, on.items,
                                        on.stream);
}

cudaError_t repeated_runs(Operands on) {
  const auto starts = thrust::make_transform_output_iterator(as<long>(on.first), OneLess{});
  return cub::DeviceRunLengthEncode::NonTrivialRuns(on.storage, on.storage_bytes, over(on.labels), starts,
                                                    over<TwoSubscripts>(on.second), over<TwoAssignments>(on.runs),
                                                    on.items, on.stream);
}

cudaError_t flagged(Operands on) {
  return cub::DeviceSelect::Flagged(on.storage, on.storage_bytes, over<TwoSubscripts>(on.labels),
                                    over<TwoSubscripts>(on.ints), as<int>(on.first), on.runs, on.items, on.stream);
}

cudaError_t unique_by_key(Operands on) {
  return cub::DeviceSelect::UniqueByKey(on.storage, on.storage_bytes, over(on.labels), over(on.ints), over(on.first),
                                        over(on.second), on.runs, on.items, Equal{}, on.stream);
}

cudaError_t segmented_sum(Operands on) {
  return cub::DeviceSegmentedReduce::Sum(on.storage, on.storage_bytes, over(on.ints), over<TwoSubscripts>(on.first),
                                         on.items / 37, Bounds{}, Bounds{} + 1, on.stream);
}

cudaError_t segmented_sort(Operands on) {
  const int items = std::min(on.items, 100'000);
  return cub::DeviceSegmentedRadixSort::SortPairs(on.storage, on.storage_bytes, on.ints, as<int>(on.first), on.labels,
                                                  as<int>(on.second), items / 37 * 37, items / 37, Bounds{},
                                                  Bounds{} + 1, 0, 32, on.stream);
}

} // namespace
} // namespace library_calls

LIBRARY_CALLS {
  using namespace library_calls;
  calls = {{"scan", 0, 0, scan},
           {"scan by key", 0, 0, scan_by_key},
           {"reduce by key", 0, 0, reduce_by_key},
           {"repeated runs", 0, 0, repeated_runs},
           {"flagged", 0, 0, flagged},
           {"unique by key", 0, 0, unique_by_key},
           {"segmented sum", 0, 0, segmented_sum},
           {"segmented sort", 0, 0, segmented_sort}};
}
