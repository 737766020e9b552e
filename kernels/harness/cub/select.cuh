// CUB's selection agent as DeviceSelect::If instantiates it. Its kernel has the parameters of unique's.
#pragma once

#include "selection.cuh"

namespace primtune {

template <class T> struct select_kernel : selection_kernel<item_t<T>, cub::NullType> {
  __device__ static void reset(const OperationCall& call) { *static_cast<int*>(call.buffers[2]) = 0; }

  template <class Policy> struct with : selection_variant<Policy, T, cub::NullType*, predicate_t<T>> {
    __device__ static void run(const void* in, void* out, void* count, cub::ScanTileState<int>& tiles, int items,
                               int tile_count, const part& whole) {
      with::select(nullptr, in, out, count, tiles, items, tile_count, whole);
    }
  };
};

} // namespace primtune
