// CUB's reduction agent and its stock policies under one set of names, for whole inputs and for segments.
#pragma once

#include "../common/initial_value.cuh"
#include "passes.cuh"

#include <cub/agent/agent_reduce.cuh>
#include <cub/device/dispatch/tuning/tuning_reduce.cuh>
#include <primtune/detail/reduce_row.cuh>

namespace primtune {

// What a reduction starts from, with a user's type or operator.
struct given_bytes {
  alignas(16) unsigned char bytes[max_element_bytes]; // NOLINT(modernize-avoid-c-arrays)
};

namespace cccl {

#if CUB_VERSION < 300200
template <class Policy, class Input, class Offset, class Op, class Accum>
using reduce_agent = cub::detail::reduce::AgentReduce<Policy, Input, Accum*, Offset, Op, Accum>;
#else
template <class Policy, class Input, class Offset, class Op, class Accum>
using reduce_agent = cub::detail::reduce::AgentReduce<Policy, Input, Offset, Op, Accum>;
#endif

// Segments take the policy of a whole input's first pass.
template <class Accum, class Offset, class Op> struct stock_reduction {
#if CUB_VERSION < 300300
  template <class Policy>
  using row_of = detail::reduce_row<0, Policy::BLOCK_THREADS, Policy::ITEMS_PER_THREAD, Policy::VECTOR_LOAD_LENGTH,
                                    Policy::LOAD_MODIFIER, Policy::BLOCK_ALGORITHM>;
  using policies = typename cub::detail::reduce::policy_hub<Accum, Offset, Op>::MaxPolicy::ActivePolicy;
  using first_pass = row_of<typename policies::ReducePolicy>;
  using last_pass = row_of<typename policies::SingleTilePolicy>;
#else
  using selector = cub::detail::reduce::policy_selector_from_types<Accum, Offset, Op>;
#if CUB_VERSION < 300400
  static constexpr auto policies = selector{}(::cuda::arch_id{CUB_PTX_ARCH / 10});
#define PRIMTUNE_ROW_OF(P) 0, (P).block_threads, (P).items_per_thread, (P).vector_load_length, (P).load_modifier
#else
  static constexpr auto policies = selector{}(::cuda::compute_capability{CUB_PTX_ARCH / 10});
#define PRIMTUNE_ROW_OF(P) 0, (P).threads_per_block, (P).items_per_thread, (P).vec_size, (P).load_modifier
#endif
#if CUB_VERSION < 300500
  using first_pass = detail::reduce_row<PRIMTUNE_ROW_OF(policies.reduce), policies.reduce.block_algorithm>;
  using last_pass = detail::reduce_row<PRIMTUNE_ROW_OF(policies.single_tile), policies.single_tile.block_algorithm>;
#else
  using first_pass = detail::reduce_row<PRIMTUNE_ROW_OF(policies.multi_tile), policies.multi_tile.reduce_algorithm>;
  using last_pass = detail::reduce_row<PRIMTUNE_ROW_OF(policies.single_tile), policies.single_tile.reduce_algorithm>;
#endif
#undef PRIMTUNE_ROW_OF
#endif
};

} // namespace cccl
} // namespace primtune
