// A native kernel's job as a call of CUB's public API.
#pragma once

#include "native/cases.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

namespace primtune::native::testing {

// Sums become CUB's own, which rows can reach. Any other operator must fall through.
template <class Op> using CubsOp = std::conditional_t<std::is_same_v<Op, Sum>, cuda::std::plus<>, Op>;

// Run lengths take a count of 64 bits from CCCL 3.1.
inline constexpr bool has_long_run_inputs = CUB_VERSION >= 300100;
template <class Offset> using RunItems = std::conditional_t<sizeof(Offset) == 8 && has_long_run_inputs, long, int>;

template <class T, class Op, class Initial, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes, const Scan<T, Op, Initial, Offset>& job, cudaStream_t stream) {
  if constexpr (is_inclusive<Initial>) {
    return cub::DeviceScan::InclusiveScan(storage, bytes, job.in, job.out, CubsOp<Op>{}, job.items, stream);
  } else {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, job.in, job.out, CubsOp<Op>{}, job.initial, job.items,
                                          stream);
  }
}

template <class Key, class Length, class Count, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes,
                     const RunLengths<Key, EncodedRuns<Key, Length, Count>, Offset>& job, cudaStream_t stream) {
  return cub::DeviceRunLengthEncode::Encode(storage, bytes, job.keys, job.output.unique, job.output.lengths,
                                            job.output.runs, static_cast<RunItems<Offset>>(job.items), stream);
}

template <class Key, class Length, class Count, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes,
                     const RunLengths<Key, LongRuns<Length, Length, Count>, Offset>& job, cudaStream_t stream) {
  return cub::DeviceRunLengthEncode::NonTrivialRuns(storage, bytes, job.keys, job.output.starts, job.output.lengths,
                                                    job.output.runs, static_cast<RunItems<Offset>>(job.items), stream);
}

template <class Key, class Value, class Op, class Count, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes, const ReduceByKey<Key, Value, Op, Count, Offset>& job,
                     cudaStream_t stream) {
  return cub::DeviceReduce::ReduceByKey(storage, bytes, job.keys, job.unique, job.values, job.aggregates, job.runs,
                                        CubsOp<Op>{}, job.items, stream);
}

} // namespace primtune::native::testing
