// CUB's selection agent as DeviceSelect::Unique instantiates it, on a stand-in.
#pragma once

#include "../common/stand_ins.cuh"
#include "unique.cuh"

namespace primtune {

template <class T> struct unique_stand_in_kernel : unique_kernel<item_t<T>> {
  using equal = ::cuda::std::equal_to<>;
  using none = cub::NullType;

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cub::detail::select::AgentSelectIf<without_prefetch<Policy>, input_t<T>, none*, output_t<T>, none,
                                                     equal, int, part, PRIMTUNE_SELECTION>;

    __device__ static void run(const void* keys, void* unique_keys, void* count, cub::ScanTileState<int>& tiles,
                               int items, int tile_count, const part& whole) {
      if constexpr (sizeof(typename agent::TempStorage) <= max_shared_bytes) {
        __shared__ typename agent::TempStorage shared;
        agent(shared, operand<T>::input(keys, static_cast<u64>(items)), nullptr, operand<T>::output(unique_keys),
              none{}, equal{}, items, whole)
            .ConsumeRange(tile_count, tiles, static_cast<int*>(count));
      }
    }
  };
};

} // namespace primtune
