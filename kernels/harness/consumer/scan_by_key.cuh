#pragma once

#include "../common/initial_value.cuh"
#include "library.cuh"

#include <cub/device/device_scan.cuh>

namespace primtune {

template <class Key, class Value, class Op, class Form, class Offset>
cudaError_t call_scan_by_key(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  const auto* keys = static_cast<const Key*>(call.buffers[0]);
  const auto* in = static_cast<const Value*>(call.buffers[1]);
  auto* out = static_cast<Value*>(call.buffers[2]);
  const auto items = static_cast<item_count_t<Offset>>(call.items);
  const ::cuda::std::equal_to<> equal;
  if constexpr (::cuda::std::is_same_v<Form, inclusive>) {
    return cub::DeviceScan::InclusiveScanByKey(storage, bytes, keys, in, out, Op{}, items, equal, stream);
  } else {
    const auto initial = initial_value_of<Value, Op>(call.initial);
    return cub::DeviceScan::ExclusiveScanByKey(storage, bytes, keys, in, out, Op{}, initial, items, equal, stream);
  }
}

} // namespace primtune
