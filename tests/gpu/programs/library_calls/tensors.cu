// Calls modelled on PyTorch's: its own number types, and lambdas.
#include "common.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace library_calls {
namespace {

// As c10::Half and c10::BFloat16 are: bits, with arithmetic in float.
template <class Builtin> struct Short {
  std::uint16_t bits;

  Short() = default;
  __device__ Short(float value) { // NOLINT(google-explicit-constructor)
    const Builtin rounded = value;
    memcpy(&bits, &rounded, sizeof(bits));
  }
  __device__ operator float() const { // NOLINT(google-explicit-constructor)
    Builtin value;
    memcpy(static_cast<void*>(&value), &bits, sizeof(bits));
    return value;
  }
};

template <class T> struct Plus {
  __device__ T operator()(const T& first, const T& second) const {
    return static_cast<float>(first) + static_cast<float>(second);
  }
};

template <class Builtin> cudaError_t short_sum(Operands on) {
  using T = Short<Builtin>;
  const auto* in = reinterpret_cast<const T*>(std::is_same_v<Builtin, __half> ? on.halves : on.bfloats);
  return cub::DeviceScan::InclusiveScan(on.storage, on.storage_bytes, in, as<T>(on.first), Plus<T>{}, on.items,
                                        on.stream);
}

struct CountMask {
  __host__ __device__ std::int64_t operator()(const std::uint8_t& flag) const { return flag != 0 ? 1 : 0; }
};

cudaError_t mask_sum(Operands on) {
  return cub::DeviceScan::ExclusiveScan(
      on.storage, on.storage_bytes, thrust::make_transform_iterator(on.flags, CountMask{}), as<std::int64_t>(on.first),
      cuda::std::plus<>{}, std::int64_t{0}, on.items, on.stream);
}

struct LoadBool {
  __host__ __device__ bool operator()(const std::uint8_t& byte) const { return byte != 0; }
};

cudaError_t unique_bools(Operands on) {
  return cub::DeviceRunLengthEncode::Encode(
      on.storage, on.storage_bytes, thrust::make_transform_iterator(on.flags, LoadBool{}), as<bool>(on.first),
      as<std::int64_t>(on.second), as<std::int64_t>(on.second) + on.items, on.items, on.stream);
}

cudaError_t log_sum_exp(Operands on) {
  const auto log_add = [] __host__ __device__(float first, float second) {
    return fmaxf(first, second) + log1pf(expf(-fabsf(first - second)));
  };
  return cub::DeviceScan::InclusiveScan(on.storage, on.storage_bytes, on.floats, as<float>(on.first), log_add, on.items,
                                        on.stream);
}

// The keys are places, which are equal if their rows are. So a run's first and last key differ.
cudaError_t rows_in_each_pool(Operands on) {
  const std::int64_t* rows = on.wide_labels;
  const auto is_same_row = [rows] __device__(std::int64_t first, std::int64_t second) {
    return rows[first] == rows[second];
  };
  const thrust::counting_iterator<std::int64_t> places(0);
  auto* sizes = as<std::int64_t>(on.second);
  const auto ends =
      thrust::reduce_by_key(policy_for(on), places, places + on.items, thrust::constant_iterator<std::int64_t>(1),
                            as<std::int64_t>(on.first), sizes, is_same_row);
  return keep_runs(on, ends.second - sizes);
}

cudaError_t counts_for_mode(Operands on) {
  auto* counts = as<std::int64_t>(on.second);
  const auto ends =
      thrust::reduce_by_key(policy_for(on), on.labels, on.labels + on.items, thrust::constant_iterator<std::int64_t>(1),
                            as<std::int32_t>(on.first), counts);
  return keep_runs(on, ends.second - counts);
}

} // namespace
} // namespace library_calls

LIBRARY_CALLS {
  using namespace library_calls;
  calls = {{"cumsum of a Half", 4, 0, short_sum<__half>},
           {"cumsum of a BFloat16", 4, 0, short_sum<__nv_bfloat16>},
           {"places of a mask's set flags", 9, 0, mask_sum},
           {"consecutive unique bools", 1, 9, unique_bools},
           {"logcumsumexp, with a lambda", 0, 0, log_sum_exp, true},
           {"rows in each pool, with a lambda for equality", 8, 16, rows_in_each_pool},
           {"counts for a mode", 4, 12, counts_for_mode}};
}
