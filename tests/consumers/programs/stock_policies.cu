// Asks CUB's own headers where they have a tuned policy. The test writes questions.inc, and reads `answers` in the PTX.
#include <cub/device/dispatch/tuning/tuning_reduce_by_key.cuh>
#include <cub/device/dispatch/tuning/tuning_scan.cuh>
#if CUB_VERSION < 300400
#include <cub/device/dispatch/tuning/tuning_run_length_encode.cuh>
#else
#include <cub/device/dispatch/tuning/tuning_rle_encode.cuh>
#include <cub/device/dispatch/tuning/tuning_rle_non_trivial_runs.cuh>
#endif

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <functional>

// Every tuning of CUB's has another tile than the default for its types.
struct Tile {
  bool is_lookback = true;
  int threads = 0;
  int items = 0;
};

struct Point {
  float x;
  float y;

  __host__ __device__ Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  __host__ __device__ bool operator<(Point other) const { return x < other.x; }
};

#if CUB_VERSION < 300400

template <class Policy> typename Policy::ScanPolicyT agent_of(Policy*);
template <class Policy> typename Policy::ReduceByKeyPolicyT agent_of(Policy*);
template <class Policy> typename Policy::RleSweepPolicyT agent_of(Policy*);

template <int From, class Policy, class Previous>
constexpr Tile tile_in_chain(cub::ChainedPolicy<From, Policy, Previous>* /*link*/, int arch) {
  using Agent = decltype(agent_of(static_cast<Policy*>(nullptr)));
  return arch * 10 >= From ? Tile{true, Agent::BLOCK_THREADS, Agent::ITEMS_PER_THREAD}
                           : tile_in_chain(static_cast<Previous*>(nullptr), arch);
}

template <class Hub> constexpr Tile tile_on(int arch) {
  return tile_in_chain(static_cast<typename Hub::MaxPolicy*>(nullptr), arch);
}

#else

// The look-back settings are a member of scan's policy in 3.4, and of every policy from 3.5.
template <class Policy> constexpr auto lookback_of(Policy policy, int /*preferred*/) -> decltype(policy.lookback) {
  return policy.lookback;
}
template <class Policy> constexpr Policy lookback_of(Policy policy, long /*fallback*/) { return policy; }

template <class Policy> constexpr Tile tile_of(Policy policy) {
  return {true, lookback_of(policy, 0).threads_per_block, lookback_of(policy, 0).items_per_thread};
}

#if CUB_VERSION < 300500
constexpr Tile tile_of(cub::detail::scan::scan_policy policy) {
  const Tile other{false, policy.warpspeed.num_reduce_and_scan_warps, policy.warpspeed.items_per_thread};
#else
constexpr Tile tile_of(cub::ScanPolicy policy) {
  const Tile other{false, policy.lookahead.reduce_and_scan_warps, policy.lookahead.items_per_thread};
#endif
  return policy.algorithm == decltype(policy.algorithm)::lookback ? tile_of<>(policy) : other;
}

template <class Selector> constexpr Tile tile_on(int arch) {
  return tile_of(Selector{}(cuda::compute_capability{arch}));
}

#endif

// The default is what CUB does on an architecture for which the algorithm has no tunings.
template <class Chooser> constexpr bool is_tuned(int arch) {
  const Tile tile = tile_on<Chooser>(arch);
  const Tile fallback = tile_on<Chooser>(tile.is_lookback ? 86 : 121);
  return tile.threads != fallback.threads || tile.items != fallback.items;
}

// One bit for each architecture, below a bit that keeps the compiler from leaving the answer out as a zero.
template <class Chooser, int... Archs> constexpr long answer() {
  long bits = 1;
  ((bits = (2 * bits) + (is_tuned<Chooser>(Archs) ? 1 : 0)), ...);
  return bits;
}

__device__ long answers[] = {
#if __has_include("questions.inc")
#include "questions.inc"
#else
    0
#endif
};
