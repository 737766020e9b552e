// Calls modelled on Thrust's examples, with the kinds of iterator that the other sources lack.
#include "common.cuh"

namespace library_calls {
namespace {

struct RowOf {
  int columns;
  __host__ __device__ int operator()(int i) const { return i / columns; }
};

cudaError_t sum_rows(Operands on) {
  const auto rows = by_place(RowOf{100});
  auto* sums = as<float>(on.second);
  const auto ends = thrust::reduce_by_key(policy_for(on), rows, rows + on.items, on.floats, as<int>(on.first), sums,
                                          thrust::equal_to<int>(), thrust::plus<float>());
  return keep_runs(on, ends.second - sums);
}

cudaError_t minimum_from_the_end(Operands on) {
  const auto in = thrust::make_reverse_iterator(on.random_words + on.items);
  thrust::inclusive_scan(policy_for(on), in, in + on.items,
                         thrust::make_reverse_iterator(as<std::uint32_t>(on.first) + on.items),
                         thrust::minimum<std::uint32_t>());
  return cudaSuccess;
}

cudaError_t sum_in_sorted_order(Operands on) {
  const auto in = thrust::make_permutation_iterator(on.longs, on.places);
  thrust::exclusive_scan(policy_for(on), in, in + on.items, as<std::int64_t>(on.first));
  return cudaSuccess;
}

// x -> factor * x + term, of which the steps are counted. It has 12 bytes, and does not commute.
struct Step {
  std::uint32_t factor;
  std::uint32_t term;
  std::uint32_t steps;
};
struct Then {
  __host__ __device__ Step operator()(Step first, Step second) const {
    return {first.factor * second.factor, (first.term * second.factor) + second.term, first.steps + second.steps};
  }
};
struct ToStep {
  __host__ __device__ Step operator()(std::uint32_t word) const { return {word | 1U, word >> 7U, 1}; }
};

cudaError_t recurrence(Operands on) {
  return cub::DeviceScan::InclusiveScanInit(on.storage, on.storage_bytes,
                                            thrust::make_transform_iterator(on.random_words, ToStep{}),
                                            as<Step>(on.first), Then{}, Step{3, 5, 0}, on.items, on.stream);
}

// The functor finds its place from the address of its argument.
struct BinAndColumn {
  const std::int32_t* start;
  __host__ __device__ std::int32_t operator()(const std::int32_t& label) const {
    return label + static_cast<std::int32_t>((&label - start) / 1000);
  }
};

cudaError_t repeated_bins(Operands on) {
  return cub::DeviceRunLengthEncode::NonTrivialRuns(
      on.storage, on.storage_bytes, thrust::make_transform_iterator(on.labels, BinAndColumn{on.labels}),
      as<int>(on.first), as<int>(on.second), as<int>(on.second) + on.items, on.items, on.stream);
}

cudaError_t sums_by_two_keys(Operands on) {
  const auto keys = thrust::make_zip_iterator(on.labels, by_place(RowOf{777}));
  auto* sums = as<double>(on.second);
  const auto unique = thrust::make_zip_iterator(as<int>(on.first), as<int>(on.first) + on.items);
  const auto ends = thrust::reduce_by_key(policy_for(on), keys, keys + on.items, on.doubles, unique, sums);
  return keep_runs(on, ends.second - sums);
}

} // namespace
} // namespace library_calls

LIBRARY_CALLS {
  using namespace library_calls;
  calls = {{"sums of a matrix's rows", 4, 0, sum_rows},
           {"minimum from the end, by reverse iterators", 8, 0, minimum_from_the_end},
           {"running sum through a permutation", 0, 0, sum_in_sorted_order},
           {"linear recurrence, in a struct of 12 bytes", 16, 0, recurrence},
           {"repeated bins, of transformed keys", 4, 7, repeated_bins},
           {"sums by two zipped keys", 12, 16, sums_by_two_keys}};
}
