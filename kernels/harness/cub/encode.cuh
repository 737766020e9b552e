// CUB's reduce-by-key agent as DeviceRunLengthEncode::Encode instantiates it: summing a constant 1 over each run.
#pragma once

#include "../common/arguments.hpp"
#include "../common/stand_ins.cuh"
#include "cccl.cuh"

#define PRIMTUNE_BOUNDS(THREADS) __launch_bounds__(THREADS)

namespace primtune {

template <class Key, class Length> struct encode_kernel {
  using ones = cccl::constant_iterator<Length>;
  using equal = ::cuda::std::equal_to<>;
  using stock = cccl::stock_encode<item_t<Key>, Length>;
  using state = cub::ReduceByKeyScanTileState<Length, int>;
  using one_type = Length;

  __device__ static void reset(const OperationCall& call) { *static_cast<int*>(call.buffers[3]) = 0; }

  template <class Policy> struct with {
    using policy = Policy;
    using agent =
        cccl::reduce_by_key_agent<Policy, input_t<Key>, output_t<Key>, ones, Length*, int*, equal, sum, int, Length>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      cccl::make_keyed_agent<agent>(shared, operand<Key>::input(call.buffers[0], call.items),
                                    operand<Key>::output(call.buffers[1]), ones(static_cast<Length>(call.one)),
                                    static_cast<Length*>(call.buffers[2]), static_cast<int*>(call.buffers[3]), equal{},
                                    sum{})
          .ConsumeRange(static_cast<int>(call.items), tiles, call.first_tile);
    }
  };
};

} // namespace primtune
