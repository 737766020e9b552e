// CUB's reduce-by-key agent as DeviceReduce::ReduceByKey instantiates it for a 32-bit item count.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

#define PRIMTUNE_BOUNDS(THREADS) __launch_bounds__(THREADS)

namespace primtune {

template <class Key, class Value, class Op> struct reduce_by_key_kernel {
  using accum = detail::accumulator_t<Value, Op>;
  using equal = ::cuda::std::equal_to<>;
  using stock = cccl::stock_reduce_by_key<Key, Op, accum>;
  using state = cub::ReduceByKeyScanTileState<accum, u32>;
  using one_type = int;

  __device__ static void reset(const OperationCall& call) { *static_cast<int*>(call.buffers[4]) = 0; }

  template <class Policy> struct with {
    using policy = Policy;
    using agent =
        cccl::reduce_by_key_agent<Policy, const Key*, Key*, const Value*, Value*, int*, equal, Op, u32, accum>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      cccl::make_keyed_agent<agent>(shared, static_cast<const Key*>(call.buffers[0]),
                                    static_cast<Key*>(call.buffers[2]), static_cast<const Value*>(call.buffers[1]),
                                    static_cast<Value*>(call.buffers[3]), static_cast<int*>(call.buffers[4]), equal{},
                                    Op{})
          .ConsumeRange(static_cast<u32>(call.items), tiles, call.first_tile);
    }
  };
};

} // namespace primtune
