// CUB's run-length agent as DeviceRunLengthEncode::NonTrivialRuns instantiates it for an int item count.
#pragma once

#include "../common/arguments.hpp"
#include "../common/stand_ins.cuh"
#include "cccl.cuh"

#define PRIMTUNE_BOUNDS(THREADS) __launch_bounds__(THREADS)

namespace primtune {

template <class Key, class Length> struct non_trivial_runs_kernel {
  using equal = ::cuda::std::equal_to<>;
  using stock = cccl::stock_runs<item_t<Key>, Length>;
  using state = cub::ReduceByKeyScanTileState<Length, int>;
  using one_type = int;

  __device__ static void reset(const OperationCall& call) { *static_cast<int*>(call.buffers[3]) = 0; }

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cccl::runs_agent<Policy, input_t<Key>, Length*, Length*, equal, int>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      cccl::make_keyed_agent<agent>(shared, operand<Key>::input(call.buffers[0], call.items),
                                    static_cast<Length*>(call.buffers[1]), static_cast<Length*>(call.buffers[2]),
                                    equal{}, static_cast<int>(call.items))
          .ConsumeRange(call.tiles, tiles, static_cast<int*>(call.buffers[3]));
    }
  };
};

} // namespace primtune
