// CUB's selection agent as DeviceSelect::Unique instantiates it.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

#include <cub/agent/agent_select_if.cuh>
#include <cub/device/dispatch/tuning/tuning_select_if.cuh>

#define PRIMTUNE_BOUNDS(THREADS) __launch_bounds__(THREADS)

#if CUB_VERSION < 300000
#define PRIMTUNE_SELECTION false, false
#else
#define PRIMTUNE_SELECTION cub::SelectImpl::Select
#endif

namespace primtune {

// CUB selects in parts of 2^31 items, and its own class for that is host code. This is the only part of a call, which
// the kernel learns at run time as CUB's does: knowing it would change the register allocation.
struct only_part {
  using total_num_items_t = i64;

  bool is_first;
  bool is_last;
  i64 items;
  i64 items_before;
  i64* selected_before;
  i64* selected_after;

  __device__ i64 input_offset() const { return is_first ? 0 : items_before; }
  __device__ bool is_first_partition() const { return is_first; }
  __device__ i64 num_previously_selected() const { return is_first ? 0 : *selected_before; }
  __device__ i64 num_previously_rejected() const { return input_offset() - num_previously_selected(); }
  __device__ i64 num_total_items(int /*in this part*/) const { return items; }

  __device__ void update_num_selected(int* count, int selected) const {
    const i64 total = num_previously_selected() + selected;
    if (is_last) {
      *count = static_cast<int>(total);
    } else {
      *selected_after = total;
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

  __device__ static void reset(const Call& call) { *static_cast<int*>(call.buffers[2]) = 0; }

  template <class Policy> struct with {
    using policy = Policy;
    using agent = cub::detail::select::AgentSelectIf<without_prefetch<Policy>, const T*, none*, T*, none, equal, int,
                                                     only_part, PRIMTUNE_SELECTION>;

    template <class Storage> __device__ static void run(Storage& shared, state& tiles, const Call& call) {
      // The last two buffers are null, and never reached.
      const only_part part{call.first_tile == 0,
                           call.first_tile <= 0,
                           static_cast<i64>(call.items),
                           call.one,
                           static_cast<i64*>(call.buffers[3]),
                           static_cast<i64*>(call.buffers[4])};
      agent(shared, static_cast<const T*>(call.buffers[0]), nullptr, static_cast<T*>(call.buffers[1]), none{}, equal{},
            static_cast<int>(call.items), part)
          .ConsumeRange(call.tiles, tiles, static_cast<int*>(call.buffers[2]));
    }
  };
};

} // namespace primtune
