// Plain CUB. Nothing here knows of primtune.
#include "calls.hpp"

#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

cudaError_t running_total(void* storage, std::size_t& bytes, const int* items, int* totals, int count,
                          cudaStream_t stream) {
  return cub::DeviceScan::InclusiveSum(storage, bytes, items, totals, count, stream);
}

cudaError_t run_lengths(void* storage, std::size_t& bytes, const int* keys, int* unique, int* lengths, int* runs,
                        int count, cudaStream_t stream) {
  return cub::DeviceRunLengthEncode::Encode(storage, bytes, keys, unique, lengths, runs, count, stream);
}
