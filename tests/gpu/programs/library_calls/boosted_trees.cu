// Calls modelled on XGBoost's: structs and tuples, and output iterators that do the real work.
#include "common.cuh"

#include <thrust/pair.h>
#include <thrust/tuple.h>

namespace library_calls {
namespace {

// A row, the valid entries so far in it, and the entry's own place.
using Entry = thrust::tuple<std::size_t, std::size_t, std::size_t>;

struct CountWithinRow {
  __host__ __device__ Entry operator()(Entry first, Entry second) const {
    if (thrust::get<0>(first) == thrust::get<0>(second)) {
      thrust::get<1>(second) += thrust::get<1>(first);
    }
    return second;
  }
};
struct WritePosition {
  std::uint32_t* positions;
  __host__ __device__ int operator()(Entry entry) const {
    positions[thrust::get<2>(entry)] = static_cast<std::uint32_t>(thrust::get<1>(entry));
    return 0;
  }
};
struct RowOf {
  __host__ __device__ std::size_t operator()(int i) const { return static_cast<std::size_t>(i) / 28; }
};
struct IsValid {
  const float* values;
  __host__ __device__ std::size_t operator()(int i) const { return values[i] != 0 ? 1 : 0; }
};

cudaError_t compress_rows(Operands on) {
  const auto in = thrust::make_zip_iterator(by_place(RowOf{}), by_place(IsValid{on.floats}),
                                            thrust::counting_iterator<std::size_t>(0));
  const auto out = thrust::make_transform_output_iterator(thrust::make_discard_iterator(),
                                                          WritePosition{as<std::uint32_t>(on.first)});
  return cub::DeviceScan::InclusiveScan(on.storage, on.storage_bytes, in, out, CountWithinRow{}, on.items, on.stream);
}

using Rates = thrust::pair<double, double>;

struct AddRates {
  __host__ __device__ Rates operator()(const Rates& first, const Rates& second) const {
    return {first.first + second.first, first.second + second.second};
  }
};

cudaError_t positives_so_far(Operands on) {
  const thrust::device_ptr<const Rates> in(reinterpret_cast<const Rates*>(on.doubles));
  thrust::inclusive_scan(policy_for(on), in, in + on.items, thrust::device_ptr<Rates>(as<Rates>(on.first)), AddRates{});
  return cudaSuccess;
}

struct Gradient {
  std::int64_t first = 0;
  std::int64_t second = 0;

  __host__ __device__ Gradient operator+(const Gradient& other) const {
    return {first + other.first, second + other.second};
  }
};
struct Quantise {
  const float* pairs;
  __host__ __device__ Gradient operator()(int i) const {
    return {static_cast<std::int64_t>(pairs[2L * i] * 1024), static_cast<std::int64_t>(pairs[(2L * i) + 1] * 1024)};
  }
};
struct TargetOf {
  int rows;
  __host__ __device__ std::size_t operator()(int i) const { return static_cast<std::size_t>(i / rows); }
};

cudaError_t gradient_sums(Operands on) {
  const auto keys = by_place(TargetOf{5000});
  auto* sums = as<Gradient>(on.first);
  const auto ends = thrust::reduce_by_key(policy_for(on), keys, keys + on.items, by_place(Quantise{on.floats}),
                                          thrust::make_discard_iterator(), sums);
  return keep_runs(on, ends.second - sums);
}

struct ColumnOf {
  __host__ __device__ std::uint32_t operator()(std::int64_t entry) const {
    return static_cast<std::uint32_t>(entry) / 16;
  }
};

cudaError_t column_sizes(Operands on) {
  return cub::DeviceRunLengthEncode::Encode(on.storage, on.storage_bytes,
                                            thrust::make_transform_iterator(on.wide_labels, ColumnOf{}),
                                            as<std::uint32_t>(on.first), as<std::size_t>(on.second),
                                            as<int>(on.second) + (2L * on.items), on.items, on.stream);
}

cudaError_t row_pointers(Operands on) {
  return cub::DeviceScan::ExclusiveScan(on.storage, on.storage_bytes, on.random_words, as<std::size_t>(on.first),
                                        cuda::std::plus<>{}, std::size_t{0}, on.items, on.stream);
}

} // namespace
} // namespace library_calls

LIBRARY_CALLS {
  using namespace library_calls;
  calls = {{"positions in rows, from a zip to a functor", 0, 0, compress_rows},
           {"running pairs of doubles", 32, 0, positives_so_far},
           {"gradient sums by a computed key", 0, 0, gradient_sums},
           {"column sizes, of transformed keys", 8, 12.0 / 16, column_sizes},
           {"row pointers, widening", 12, 0, row_pointers}};
}
