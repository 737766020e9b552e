// CUB's agent as DeviceScan::InclusiveScanByKey instantiates it for a 32-bit item count. The fourth buffer is scratch,
// and the call's last number is the size of a tile.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

#include <cub/agent/agent_scan_by_key.cuh>
#include <cub/device/dispatch/tuning/tuning_scan_by_key.cuh>

#define PRIMTUNE_BOUNDS(THREADS) __launch_bounds__(THREADS)

namespace primtune {

template <class Key, class Accum> struct keyed_scan_state : cub::ReduceByKeyScanTileState<Accum, int> {};

// The output may overwrite the keys, so the one before each tile is put aside first.
template <class Kernel, class Key, class Accum>
__device__ __forceinline__ void initialise(keyed_scan_state<Key, Accum>& state, const OperationCall& call) {
  state.InitializeStatus(call.tiles);
  const int tile = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  if (tile > 0 && tile < call.tiles) {
    static_cast<Key*>(call.buffers[3])[tile] = static_cast<const Key*>(call.buffers[0])[(tile * call.one) - 1];
  }
}

template <class Key, class Value, class Op> struct scan_by_key_kernel {
  using accum = detail::accumulator_t<Value, Op>;
  using equal = ::cuda::std::equal_to<>;
#if CUB_VERSION < 300400
  using stock_policy = typename cub::detail::scan_by_key::policy_hub<const Key*, accum, Value,
                                                                     Op>::MaxPolicy::ActivePolicy::ScanByKeyPolicyT;
  using stock = cccl::row_of<stock_policy, stock_policy::STORE_ALGORITHM>;
#else
  using selected = cccl::selected<cub::detail::scan_by_key::policy_selector_from_types<Key, accum, Value, Op>>;
  using stock = typename selected::template row<selected::policy.store_algorithm>;
#endif
  using state = keyed_scan_state<Key, accum>;
  using one_type = u32;

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cub::detail::scan_by_key::AgentScanByKey<Policy, const Key*, const Value*, Value*, equal, Op,
                                                           cub::NullType, u32, accum>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      agent(shared, static_cast<const Key*>(call.buffers[0]), static_cast<Key*>(call.buffers[3]),
            static_cast<const Value*>(call.buffers[1]), static_cast<Value*>(call.buffers[2]), equal{}, Op{},
            cub::NullType{})
          .ConsumeRange(static_cast<u32>(call.items), tiles, call.first_tile);
    }
  };
};

} // namespace primtune
