// CUB's agent as DeviceSelect::UniqueByKey instantiates it, on stand-ins and for either width of count.
#pragma once

#include "../common/stand_ins.cuh"
#include "unique_by_key.cuh"

namespace primtune {

template <class Key, class Value, class Offset = offset32>
struct unique_by_key_stand_in_kernel : unique_by_key_kernel<item_t<Key>, item_t<Value>> {
  using equal = ::cuda::std::equal_to<>;
  using count_type = unsigned_count_t<Offset>;
  using state = cub::ScanTileState<count_type>;

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cub::detail::unique_by_key::AgentUniqueByKey<Policy, input_t<Key>, input_t<Value>, output_t<Key>,
                                                               output_t<Value>, equal, count_type>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      agent(shared, operand<Key>::input(call.buffers[0], call.items),
            operand<Value>::input(call.buffers[1], call.items), operand<Key>::output(call.buffers[2]),
            operand<Value>::output(call.buffers[3]), equal{}, static_cast<count_type>(call.items))
          .ConsumeRange(call.tiles, tiles, static_cast<int*>(call.buffers[4]));
    }
  };
};

} // namespace primtune
