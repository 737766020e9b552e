// CUB's scan agent as DeviceScan instantiates it.
#pragma once

#include "../common/arguments.hpp"
#include "../common/initial_value.cuh"
#include "../common/stand_ins.cuh"
#include "cccl.cuh"

#define PRIMTUNE_BOUNDS(THREADS) PRIMTUNE_SCAN_BOUNDS(THREADS)

namespace primtune {

template <class T, class Op, class Form = inclusive, class Offset = offset32> struct scan_kernel {
  using accum = detail::accumulator_t<item_t<T>, Op>;
  using count_type = unsigned_count_t<Offset>;
  using stock = cccl::stock_scan<item_t<T>, Op, accum, count_type>;
  using state = cub::ScanTileState<accum>;
  using one_type = int;

  __device__ static void reset(const OperationCall& /*call*/) {}

  __device__ static auto initial_value() {
    if constexpr (detail::is_same<Form, inclusive>) {
      return cub::NullType{};
    } else {
      return initial_value_of<T, Op>(nullptr);
    }
  }

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cub::detail::scan::AgentScan<Policy, input_t<T>, output_t<T>, Op,
                                               detail::if_t<detail::is_same<Form, inclusive>, cub::NullType, item_t<T>>,
                                               count_type, accum, false>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      agent(shared, operand<T>::input(call.buffers[0], call.items), operand<T>::output(call.buffers[1]), Op{},
            initial_value())
          .ConsumeRange(static_cast<count_type>(call.items), tiles, call.first_tile);
    }
  };
};

} // namespace primtune
