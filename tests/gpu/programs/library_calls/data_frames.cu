// Calls modelled on cuDF's: columns with a mask of nulls, read through iterators over their places.
#include "common.cuh"

#include <cuda/std/tuple>

namespace library_calls {
namespace {

template <class Source, class T> struct OrIdentity {
  const Source* column;
  const std::uint32_t* mask;
  T identity;

  __host__ __device__ T operator()(int i) const {
    return ((mask[i / 32] >> (i % 32)) & 1U) != 0 ? static_cast<T>(column[i]) : identity;
  }
};

struct Add {
  template <class T> __host__ __device__ T operator()(const T& first, const T& second) const { return first + second; }
};

struct Larger {
  template <class T> __host__ __device__ T operator()(const T& first, const T& second) const {
    return first < second ? second : first;
  }
};

// It narrows each offset, and keeps the last one whole, to show an overflow.
struct Offsets {
  using value_type = std::int64_t;
  using reference = Offsets;
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  std::int32_t* place;
  const std::int32_t* last;
  std::int64_t* total;

  __host__ __device__ Offsets operator+(difference_type distance) const { return {place + distance, last, total}; }
  __host__ __device__ Offsets operator[](difference_type distance) const { return *this + distance; }
  __host__ __device__ Offsets operator*() const { return *this; }
  __host__ __device__ void operator=(std::int64_t offset) const { // NOLINT(misc-unconventional-assign-operator)
    *place = static_cast<std::int32_t>(offset);
    if (place == last) {
      *total = offset;
    }
  }
};

struct SizeOfString {
  const std::int32_t* offsets;
  __host__ __device__ std::int32_t operator()(int i) const { return 3 + offsets[i + 1] - offsets[i]; }
};

cudaError_t sizes_to_offsets(Operands on) {
  auto* offsets = as<std::int32_t>(on.first);
  return cub::DeviceScan::ExclusiveScan(on.storage, on.storage_bytes, by_place(SizeOfString{on.labels}),
                                        Offsets{offsets, offsets + on.items - 1, as<std::int64_t>(on.second)},
                                        cuda::std::plus<>{}, std::int64_t{0}, on.items, on.stream);
}

cudaError_t sum_with_nulls(Operands on) {
  const auto in = by_place(OrIdentity<std::int64_t, std::int64_t>{on.longs, on.random_words, 0});
  thrust::inclusive_scan(policy_for(on), in, in + on.items, as<std::int64_t>(on.first), Add{});
  return cudaSuccess;
}

cudaError_t maximum_with_nulls(Operands on) {
  const auto in = by_place(OrIdentity<float, float>{on.floats, on.random_words, -1e9F});
  thrust::inclusive_scan(policy_for(on), in, in + on.items, as<float>(on.first), Larger{});
  return cudaSuccess;
}

struct StartsARow {
  const std::int64_t* column;
  __host__ __device__ int operator()(int i) const { return i == 0 || column[i] != column[i - 1] ? 1 : 0; }
};

cudaError_t dense_rank(Operands on) {
  const auto in = by_place(StartsARow{on.wide_labels});
  thrust::inclusive_scan(policy_for(on), in, in + on.items, as<int>(on.first));
  return cudaSuccess;
}

struct BitsSet {
  __host__ __device__ int operator()(std::uint32_t word) const { return cuda::std::popcount(word); }
};

cudaError_t valid_rows_before(Operands on) {
  return cub::DeviceScan::ExclusiveSum(on.storage, on.storage_bytes,
                                       thrust::make_transform_iterator(on.random_words, BitsSet{}), as<int>(on.first),
                                       on.items, on.stream);
}

cudaError_t group_sum(Operands on) {
  auto* sums = as<std::int64_t>(on.first);
  const auto values = by_place(OrIdentity<std::int32_t, std::int64_t>{on.ints, on.random_words, 0});
  const auto ends = thrust::reduce_by_key(policy_for(on), on.labels, on.labels + on.items, values,
                                          thrust::make_discard_iterator(), sums, cuda::std::equal_to<>{}, Add{});
  return keep_runs(on, ends.second - sums);
}

struct PlaceOfLarger {
  const double* column;
  __host__ __device__ int operator()(int first, int second) const {
    return column[first] < column[second] ? second : first;
  }
};

cudaError_t group_argmax(Operands on) {
  auto* places = as<int>(on.first);
  const auto ends = thrust::reduce_by_key(policy_for(on), on.labels, on.labels + on.items,
                                          thrust::counting_iterator<int>(0), thrust::make_discard_iterator(), places,
                                          cuda::std::equal_to<>{}, PlaceOfLarger{on.doubles});
  return keep_runs(on, ends.second - places);
}

cudaError_t running_argmax(Operands on) {
  const thrust::counting_iterator<int> places(0);
  thrust::inclusive_scan(policy_for(on), places, places + on.items, as<int>(on.first), PlaceOfLarger{on.doubles});
  return cudaSuccess;
}

using Moments = cuda::std::tuple<double, double, bool>;

struct ToMoments {
  __host__ __device__ Moments operator()(double value) const { return {value, value * value, value != 0}; }
};
struct AddMoments {
  __host__ __device__ Moments operator()(const Moments& first, const Moments& second) const {
    using cuda::std::get;
    return {get<0>(first) + get<0>(second), get<1>(first) + get<1>(second), get<2>(first) || get<2>(second)};
  }
};
struct Spread {
  __host__ __device__ double operator()(const Moments& sums) const {
    return cuda::std::get<2>(sums) ? cuda::std::get<1>(sums) - cuda::std::get<0>(sums) : 0;
  }
};

cudaError_t group_moments(Operands on) {
  return cub::DeviceReduce::ReduceByKey(on.storage, on.storage_bytes, on.labels, thrust::make_discard_iterator(),
                                        thrust::make_transform_iterator(on.doubles, ToMoments{}),
                                        thrust::make_transform_output_iterator(as<double>(on.first), Spread{}),
                                        as<int>(on.second), AddMoments{}, on.items, on.stream);
}

} // namespace
} // namespace library_calls

LIBRARY_CALLS {
  using namespace library_calls;
  calls = {{"sizes to offsets, through an output iterator", 8, 0, sizes_to_offsets},
           {"running sum of i64 with nulls", 16, 0, sum_with_nulls},
           {"running maximum of f32 with nulls", 8, 0, maximum_with_nulls},
           {"dense rank", 12, 0, dense_rank},
           {"valid rows before each word of a mask", 8, 0, valid_rows_before},
           {"group sum, widening, with nulls", 8, 8, group_sum},
           {"group argmax", 0, 0, group_argmax},
           {"running argmax", 0, 0, running_argmax},
           {"group moments, in a tuple", 12, 8, group_moments}};
}
