// A reduction's policy in the form that CUB's agent and dispatch layers take.
#pragma once

#include "row.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/thread/thread_operators.cuh>

namespace primtune {

using argmin = cub::ArgMin;
using argmax = cub::ArgMax;

namespace detail {

static_assert(cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY == 0 && cub::BLOCK_REDUCE_RAKING == 1 &&
              cub::BLOCK_REDUCE_WARP_REDUCTIONS == 2);

template <class Op>
inline constexpr bool finds_index = ::cuda::std::is_same_v<Op, argmin> || ::cuda::std::is_same_v<Op, argmax>;

// What CUB's public API reduces in, and what it writes.
template <class T, class Op> using reduced_t = if_t<finds_index<Op>, cub::KeyValuePair<int, T>, accumulator_t<T, Op>>;
template <class T, class Op> using total_t = if_t<finds_index<Op>, cub::KeyValuePair<int, T>, T>;

template <int Arch, int Threads, int Items, int Vector, int Modifier, int Algorithm> struct reduce_row {
  static constexpr int arch = Arch;

  static constexpr int BLOCK_THREADS = Threads;
  static constexpr int ITEMS_PER_THREAD = Items;
  static constexpr int VECTOR_LOAD_LENGTH = Vector;
  static constexpr auto LOAD_MODIFIER = static_cast<cub::CacheLoadModifier>(Modifier);
  static constexpr auto BLOCK_ALGORITHM = static_cast<cub::BlockReduceAlgorithm>(Algorithm);
};

} // namespace detail
} // namespace primtune
