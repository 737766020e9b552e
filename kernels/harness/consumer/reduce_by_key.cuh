#pragma once

#include "../common/stand_ins.cuh"
#include "library.cuh"

#include <cub/device/device_reduce.cuh>
#include <thrust/reduce.h>

namespace primtune {

// In the place of a width of count: the call is thrust::reduce_by_key's.
struct through_thrust;

template <class Key, class Value, class Op, class Offset>
cudaError_t call_reduce_by_key(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  const auto keys = operand<Key>::input(call.buffers[0], call.items);
  const auto values = operand<Value>::input(call.buffers[1], call.items);
  const auto unique = operand<Key>::output(call.buffers[2]);
  const auto totals = operand<Value>::output(call.buffers[3]);
  auto* runs = static_cast<int*>(call.buffers[4]);
  if constexpr (detail::is_same<Offset, through_thrust>) {
    // Thrust's public call allocates and waits, and this is the rest of it. It never gets here without items.
    if (call.items == 0) {
      bytes = 1;
      return storage == nullptr ? cudaSuccess : cudaMemsetAsync(runs, 0, sizeof(int), stream);
    }
    return THRUST_NS_QUALIFIER::cuda_cub::__reduce_by_key::doit_step(storage, bytes, keys, values, unique, totals, runs,
                                                                     ::cuda::std::equal_to<>{}, Op{},
                                                                     static_cast<int>(call.items), stream);
  } else {
    return cub::DeviceReduce::ReduceByKey(storage, bytes, keys, unique, values, totals, runs, Op{},
                                          static_cast<item_count_t<Offset>>(call.items), stream);
  }
}

} // namespace primtune
