#pragma once

#include "../common/stand_ins.cuh"
#include "unique.cuh"

#include <thrust/unique.h>

namespace primtune {

// In the place of a width of count: the call is thrust::unique_copy's.
struct through_thrust;

// A unique of a stand-in, or of an array through Thrust.
template <class T, class Offset>
cudaError_t call_unique_stand_in(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  const auto keys = operand<T>::input(call.buffers[0], call.items);
  const auto unique = operand<T>::output(call.buffers[1]);
  auto* count = static_cast<int*>(call.buffers[2]);
  // Later versions of Thrust call CUB.
#if CUB_VERSION < 300100
  if constexpr (detail::is_same<Offset, through_thrust>) {
    // Thrust's public call allocates and waits, and this is the rest of it.
    return THRUST_NS_QUALIFIER::cuda_cub::__unique::doit_step(storage, bytes, keys, unique, ::cuda::std::equal_to<>{},
                                                              count, static_cast<int>(call.items), stream);
  }
#endif
  return cub::DeviceSelect::Unique(storage, bytes, keys, unique, count, static_cast<i64>(call.items), stream);
}

} // namespace primtune
