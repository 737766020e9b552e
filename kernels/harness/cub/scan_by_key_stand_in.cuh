// CUB's agent as DeviceScan::InclusiveScanByKey instantiates it for a stand-in or a constant iterator. The buffers and
// the numbers are those of a call on arrays.
#pragma once

#include "../common/stand_ins.cuh"
#include "scan_by_key.cuh"

namespace primtune {

template <class Key, class Accum> struct stand_in_scan_state : cub::ReduceByKeyScanTileState<Accum, int> {};

template <class Kernel, class Key, class Accum>
__device__ __forceinline__ void initialise(stand_in_scan_state<Key, Accum>& state, const OperationCall& call) {
  state.InitializeStatus(call.tiles);
  const int tile = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  if (tile > 0 && tile < call.tiles) {
    static_cast<item_t<Key>*>(call.buffers[3])[tile] =
        operand<Key>::input(call.buffers[0], call.items)[(tile * call.one) - 1];
  }
}

template <class Key, class Value, class Op, class Form = inclusive, class Offset = offset32>
struct scan_by_key_stand_in_kernel {
  static_assert(detail::is_same<Form, inclusive>);
  using on_arrays = scan_by_key_kernel<item_t<Key>, item_t<Value>, Op>;
  using accum = typename on_arrays::accum;
  using equal = typename on_arrays::equal;
  using stock = typename on_arrays::stock;
  using count_type = unsigned_count_t<Offset>;
  using state = stand_in_scan_state<Key, accum>;
  using one_type = u32;

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cub::detail::scan_by_key::AgentScanByKey<Policy, input_t<Key>, input_t<Value>, output_t<Value>, equal,
                                                           Op, cub::NullType, count_type, accum>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      agent(shared, operand<Key>::input(call.buffers[0], call.items), static_cast<item_t<Key>*>(call.buffers[3]),
            operand<Value>::input(call.buffers[1], call.items), operand<Value>::output(call.buffers[2]), equal{}, Op{},
            cub::NullType{})
          .ConsumeRange(static_cast<count_type>(call.items), tiles, call.first_tile);
    }
  };
};

} // namespace primtune
