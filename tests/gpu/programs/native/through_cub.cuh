// A native kernel's job as a call of CUB's.
#pragma once

#include "native/cases.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

namespace primtune::native::testing {

template <class T, class Op, class Initial, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes, const Scan<T, Op, Initial, Offset>& job) {
  if constexpr (is_inclusive<Initial>) {
    return cub::DeviceScan::InclusiveScan(storage, bytes, job.in, job.out, Op{}, job.items);
  } else {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, job.in, job.out, Op{}, job.initial, job.items);
  }
}

template <class Key, class Length, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes,
                     const RunLengths<Key, EncodedRuns<Key, Length, int>, Offset>& job) {
  return cub::DeviceRunLengthEncode::Encode(storage, bytes, job.keys, job.output.unique, job.output.lengths,
                                            job.output.runs, static_cast<int>(job.items));
}

template <class Key, class Length, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes,
                     const RunLengths<Key, LongRuns<Length, Length, int>, Offset>& job) {
  return cub::DeviceRunLengthEncode::NonTrivialRuns(storage, bytes, job.keys, job.output.starts, job.output.lengths,
                                                    job.output.runs, static_cast<int>(job.items));
}

template <class Key, class Value, class Op, class Offset>
cudaError_t call_cub(void* storage, std::size_t& bytes, const ReduceByKey<Key, Value, Op, int, Offset>& job) {
  return cub::DeviceReduce::ReduceByKey(storage, bytes, job.keys, job.unique, job.values, job.aggregates, job.runs,
                                        Op{}, job.items);
}

} // namespace primtune::native::testing
