// CUB's agent as DeviceSelect::UniqueByKey instantiates it for a 32-bit item count.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

#include <cub/agent/agent_unique_by_key.cuh>
#include <cub/device/dispatch/tuning/tuning_unique_by_key.cuh>

#define PRIMTUNE_BOUNDS(THREADS) __launch_bounds__(THREADS)

namespace primtune {

template <class Key, class Value> struct unique_by_key_kernel {
  using equal = ::cuda::std::equal_to<>;
#if CUB_VERSION < 300400
  using stock = cccl::row_of<
      typename cub::detail::unique_by_key::policy_hub<Key, Value>::MaxPolicy::ActivePolicy::UniqueByKeyPolicyT>;
#else
  using stock =
      typename cccl::selected<cub::detail::unique_by_key::policy_selector_from_types<Key, Value>>::template row<>;
#endif
  using state = cub::ScanTileState<u32>;
  using one_type = int;

  __device__ static void reset(const OperationCall& call) { *static_cast<int*>(call.buffers[4]) = 0; }

  template <class Policy> struct with {
    using policy = Policy;
    using agent =
        cub::detail::unique_by_key::AgentUniqueByKey<Policy, const Key*, const Value*, Key*, Value*, equal, u32>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const OperationCall& call) {
      agent(shared, static_cast<const Key*>(call.buffers[0]), static_cast<const Value*>(call.buffers[1]),
            static_cast<Key*>(call.buffers[2]), static_cast<Value*>(call.buffers[3]), equal{},
            static_cast<u32>(call.items))
          .ConsumeRange(call.tiles, tiles, static_cast<int*>(call.buffers[4]));
    }
  };
};

} // namespace primtune
