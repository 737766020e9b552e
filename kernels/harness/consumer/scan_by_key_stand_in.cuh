#pragma once

#include "../common/initial_value.cuh"
#include "../common/stand_ins.cuh"
#include "library.cuh"

#include <cub/device/device_scan.cuh>

namespace primtune {

// A scan by key of a stand-in, or of a constant iterator.
template <class Key, class Value, class Op, class Form, class Offset>
cudaError_t call_scan_by_key_stand_in(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  const auto keys = operand<Key>::input(call.buffers[0], call.items);
  const auto in = operand<Value>::input(call.buffers[1], call.items);
  const auto out = operand<Value>::output(call.buffers[2]);
  const auto items = static_cast<item_count_t<Offset>>(call.items);
  const ::cuda::std::equal_to<> equal;
  if constexpr (::cuda::std::is_same_v<Form, inclusive>) {
    return cub::DeviceScan::InclusiveScanByKey(storage, bytes, keys, in, out, Op{}, items, equal, stream);
  } else {
    const auto initial = initial_value_of<item_t<Value>, Op>(call.initial);
    return cub::DeviceScan::ExclusiveScanByKey(storage, bytes, keys, in, out, Op{}, initial, items, equal, stream);
  }
}

} // namespace primtune
