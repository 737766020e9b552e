#pragma once

#include "../common/initial_value.cuh"
#include "../common/stand_ins.cuh"
#include "library.cuh"

#include <cub/device/device_scan.cuh>

namespace primtune {

template <class T, class Op, class Form, class Offset>
cudaError_t call_scan(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  const auto in = operand<T>::input(call.buffers[0], call.items);
  const auto out = operand<T>::output(call.buffers[1]);
  const auto items = static_cast<item_count_t<Offset>>(call.items);
  if constexpr (::cuda::std::is_same_v<Form, inclusive>) {
    return cub::DeviceScan::InclusiveScan(storage, bytes, in, out, Op{}, items, stream);
  } else {
    const auto initial = initial_value_of<T, Op>(call.initial);
    return cub::DeviceScan::ExclusiveScan(storage, bytes, in, out, Op{}, initial, items, stream);
  }
}

} // namespace primtune
