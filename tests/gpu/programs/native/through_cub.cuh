// A native kernel's job as a call of CUB's public API.
#pragma once

#include "native/cases.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

namespace primtune::native::testing {

// Sums become CUB's own, which exact rows can reach.
template <class Op> using CubsOp = std::conditional_t<is_built_in<Op>, cuda::std::plus<>, Op>;

// Run lengths take a count of 64 bits from CCCL 3.1.
inline constexpr bool has_long_run_inputs = CUB_VERSION >= 300100;
template <class Offset> using RunItems = std::conditional_t<sizeof(Offset) == 8 && has_long_run_inputs, long, int>;

template <class T, class Op, class Start>
cudaError_t call_cub(void* storage, std::size_t& bytes, const Scan<T, const T*, T*, Op, Start>& job,
                     cudaStream_t stream) {
  if constexpr (!Start::has_value) {
    return cub::DeviceScan::InclusiveScan(storage, bytes, job.in, job.out, CubsOp<Op>{}, job.items, stream);
  } else if constexpr (Start::is_inclusive) {
    return cub::DeviceScan::InclusiveScanInit(storage, bytes, job.in, job.out, CubsOp<Op>{}, job.start.given, job.items,
                                              stream);
  } else {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, job.in, job.out, CubsOp<Op>{}, job.start.given, job.items,
                                          stream);
  }
}

template <class Key, class Length, class Count, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes, const ArrayEncode<Key, Length, Count, Offset>& job,
                     cudaStream_t stream) {
  return cub::DeviceRunLengthEncode::Encode(storage, bytes, job.keys, job.output.unique, job.output.lengths,
                                            job.output.runs, static_cast<RunItems<Offset>>(job.items), stream);
}

template <class Key, class Length, class Count, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes, const ArrayLongRuns<Key, Length, Count, Offset>& job,
                     cudaStream_t stream) {
  return cub::DeviceRunLengthEncode::NonTrivialRuns(storage, bytes, job.keys, job.output.starts, job.output.lengths,
                                                    job.output.runs, static_cast<RunItems<Offset>>(job.items), stream);
}

template <class Key, class Value, class Count, class Op, class Offset>
cudaError_t
call_cub(void* storage, std::size_t& bytes,
         const ReduceByKey<Key, Value, const Key*, Key*, const Value*, Value*, Count*, BuiltIn<Equal>, Op, Offset>& job,
         cudaStream_t stream) {
  return cub::DeviceReduce::ReduceByKey(storage, bytes, job.keys, job.unique, job.values, job.totals, job.runs,
                                        CubsOp<Op>{}, job.items, stream);
}

} // namespace primtune::native::testing
