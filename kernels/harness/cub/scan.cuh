// CUB's scan agent as DeviceScan::InclusiveScan instantiates it for a 32-bit item count.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

#define PRIMTUNE_BOUNDS(THREADS) PRIMTUNE_SCAN_BOUNDS(THREADS)

namespace primtune {

template <class T, class Op> struct scan_kernel {
  using accum = detail::accumulator_t<T, Op>;
  using stock = cccl::stock_scan<T, Op, accum, u32>;
  using state = cub::ScanTileState<accum>;
  using one_type = int;

  __device__ static void reset(const OperationCall& /*call*/) {}

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cub::detail::scan::AgentScan<Policy, const T*, T*, Op, cub::NullType, u32, accum, false>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      agent(shared, static_cast<const T*>(call.buffers[0]), static_cast<T*>(call.buffers[1]), Op{}, cub::NullType{})
          .ConsumeRange(static_cast<u32>(call.items), tiles, call.first_tile);
    }
  };
};

} // namespace primtune
