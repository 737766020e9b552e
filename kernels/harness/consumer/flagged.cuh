#pragma once

#include "../common/predicates.cuh"
#include "library.cuh"

#include <cub/device/device_select.cuh>

namespace primtune {

template <class Flag, class T, class Offset>
cudaError_t call_flagged(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  const auto flags = operand<Flag>::input(call.buffers[0], call.items);
  const auto in = operand<T>::input(call.buffers[1], call.items);
  const auto out = operand<T>::output(call.buffers[2]);
  auto* count = static_cast<int*>(call.buffers[3]);
  const auto items = static_cast<item_count_t<Offset>>(call.items);
  if constexpr (predicate_of<Flag>::is_users) {
    return cub::DeviceSelect::FlaggedIf(storage, bytes, in, flags, out, count, items, predicate_t<Flag>{}, stream);
  } else {
    return cub::DeviceSelect::Flagged(storage, bytes, in, flags, out, count, items, stream);
  }
}

} // namespace primtune
