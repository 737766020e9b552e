// CUB's selection agent with a predicate, flags or both.
#pragma once

#include "../common/predicates.cuh"
#include "unique.cuh"

namespace primtune {

template <class T, class Flag> struct selection_kernel {
#if CUB_VERSION < 300400
  using stock = cccl::row_of<typename cub::detail::select::policy_hub<
      T, Flag, int, false, PRIMTUNE_SELECTION>::MaxPolicy::ActivePolicy::SelectIfPolicyT>;
#else
  using stock = typename cccl::selected<
      cub::detail::select::policy_selector_from_types<const T*, Flag*, T*, i64, PRIMTUNE_SELECTION>>::template row<>;
#endif
  using state = cub::ScanTileState<int>;
  using one_type = i64;
};

template <class Policy, class T, class Flags, class Predicate> struct selection_variant {
  using policy = Policy;
  using agent = cub::detail::select::AgentSelectIf<without_prefetch<Policy>, input_t<T>, Flags, output_t<T>, Predicate,
                                                   cub::NullType, int, part, PRIMTUNE_SELECTION>;

  __device__ static void select(Flags flags, const void* in, void* out, void* count, cub::ScanTileState<int>& tiles,
                                int items, int tile_count, const part& whole) {
    if constexpr (sizeof(typename agent::TempStorage) <= max_shared_bytes) {
      __shared__ typename agent::TempStorage shared;
      agent(shared, operand<T>::input(in, static_cast<u64>(items)), flags, operand<T>::output(out), Predicate{},
            cub::NullType{}, items, whole)
          .ConsumeRange(tile_count, tiles, static_cast<int*>(count));
    }
  }
};

} // namespace primtune
