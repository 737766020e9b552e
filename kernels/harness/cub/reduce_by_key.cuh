// CUB's reduce-by-key agent as DeviceReduce::ReduceByKey instantiates it.
#pragma once

#include "../common/arguments.hpp"
#include "../common/stand_ins.cuh"
#include "cccl.cuh"

#define PRIMTUNE_BOUNDS(THREADS) __launch_bounds__(THREADS)

namespace primtune {

template <class Key, class Value, class Op, class Offset = offset32> struct reduce_by_key_kernel {
  using accum = detail::accumulator_t<item_t<Value>, Op>;
  using count_type = unsigned_count_t<Offset>;
  using equal = ::cuda::std::equal_to<>;
  using stock = cccl::stock_reduce_by_key<item_t<Key>, Op, accum>;
  using state = cub::ReduceByKeyScanTileState<accum, count_type>;
  using one_type = int;

  __device__ static void reset(const OperationCall& call) { *static_cast<int*>(call.buffers[4]) = 0; }

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cccl::reduce_by_key_agent<Policy, input_t<Key>, output_t<Key>, input_t<Value>, output_t<Value>, int*,
                                            equal, Op, count_type, accum>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      cccl::make_keyed_agent<agent>(
          shared, operand<Key>::input(call.buffers[0], call.items), operand<Key>::output(call.buffers[2]),
          operand<Value>::input(call.buffers[1], call.items), operand<Value>::output(call.buffers[3]),
          static_cast<int*>(call.buffers[4]), equal{}, Op{})
          .ConsumeRange(static_cast<count_type>(call.items), tiles, call.first_tile);
    }
  };
};

} // namespace primtune
