// CUB's selection agent as DeviceSelect::Unique instantiates it.
#pragma once

#include "../common/selection_part.hpp"
#include "entry.cuh"

#include <cub/agent/agent_select_if.cuh>
#include <cub/device/dispatch/tuning/tuning_select_if.cuh>

#if CUB_VERSION < 300000
#define PRIMTUNE_SELECTION false, false
#else
#define PRIMTUNE_SELECTION cub::SelectImpl::Select
#endif

namespace primtune {

// CUB selects in parts of 2^31 items, and its own class for that is host code. This one is always a call's only part,
// which the kernel learns at run time as CUB's does: knowing it would change the register allocation.
struct part : selection_part {
  using total_num_items_t = i64;

  __device__ i64 input_offset() const { return is_first ? 0 : items_before; }
  __device__ i64 is_first_partition() const { return is_first ? 1 : 0; }
  __device__ i64 num_previously_selected() const { return is_first ? 0 : *selected_before; }
  __device__ i64 num_previously_rejected() const { return input_offset() - num_previously_selected(); }
  __device__ i64 num_total_items(int /*in this part*/) const { return items; }

  __device__ void update_num_selected(int* count, int selected) const {
    if (is_last) {
      *count = static_cast<int>(num_previously_selected() + selected);
    } else {
      *selected_after = num_previously_selected() + selected;
    }
  }
};

template <class Row> struct without_prefetch : Row {
#if CUB_VERSION >= 300500
  static constexpr auto LOAD_PREFETCH = cub::detail::LoadPrefetch::none;
#endif
};

template <class T> struct unique_kernel {
  using equal = ::cuda::std::equal_to<>;
  using none = cub::NullType;
#if CUB_VERSION < 300400
  using stock = cccl::row_of<typename cub::detail::select::policy_hub<
      T, none, int, false, PRIMTUNE_SELECTION>::MaxPolicy::ActivePolicy::SelectIfPolicyT>;
#else
  using stock = typename cccl::selected<
      cub::detail::select::policy_selector_from_types<const T*, none*, T*, i64, PRIMTUNE_SELECTION>>::template row<>;
#endif
  using state = cub::ScanTileState<int>;
  using one_type = i64;

  __device__ static void reset(const OperationCall& call) { *static_cast<int*>(call.buffers[2]) = 0; }

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cub::detail::select::AgentSelectIf<without_prefetch<Policy>, const T*, none*, T*, none, equal, int,
                                                     part, PRIMTUNE_SELECTION>;

    __device__ static void run(const void* keys, void* unique_keys, void* count, state& tiles, int items,
                               int tile_count, const part& whole) {
      if constexpr (sizeof(typename agent::TempStorage) <= max_shared_bytes) {
        __shared__ typename agent::TempStorage shared;
        agent(shared, static_cast<const T*>(keys), nullptr, static_cast<T*>(unique_keys), none{}, equal{}, items, whole)
            .ConsumeRange(tile_count, tiles, static_cast<int*>(count));
      }
    }
  };
};

} // namespace primtune

// The agent reads its part from the kernel's parameters at each use. A copy would take other registers than CUB's does.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#undef PRIMTUNE_VARIANT
#define PRIMTUNE_VARIANT(NAME, ...)                                                                                    \
  namespace primtune {                                                                                                 \
  using NAME = kernel::with<__VA_ARGS__>;                                                                              \
  __device__ int* facts_##NAME = facts_of<NAME>(NAME::policy{});                                                       \
  }                                                                                                                    \
  extern "C" __global__ void __launch_bounds__(primtune::NAME::policy::BLOCK_THREADS)                                  \
      main_##NAME(const void* keys, void* unique_keys, void* count, primtune::kernel::state state, int items,          \
                  int tiles, __grid_constant__ const primtune::part whole) {                                           \
    primtune::NAME::run(keys, unique_keys, count, state, items, tiles, whole);                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)
