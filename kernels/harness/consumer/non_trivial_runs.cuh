#pragma once

#include "../common/stand_ins.cuh"
#include "library.cuh"

#include <cub/device/device_run_length_encode.cuh>

namespace primtune {

template <class Key, class Length, class Offset>
cudaError_t call_non_trivial_runs(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  return cub::DeviceRunLengthEncode::NonTrivialRuns(
      storage, bytes, operand<Key>::input(call.buffers[0], call.items), static_cast<Length*>(call.buffers[1]),
      static_cast<Length*>(call.buffers[2]), static_cast<int*>(call.buffers[3]),
      static_cast<item_count_t<Offset>>(call.items), stream);
}

} // namespace primtune
