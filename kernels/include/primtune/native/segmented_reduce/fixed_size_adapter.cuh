// Sends the reductions of segments of one size to the native kernel, where CUB's kernel for them would leave most of
// its threads idle. They take the rows of the same call with offsets. Any other class of those runs stock.
#pragma once

#include PRIMTUNE_FIXED_SIZE_DISPATCH_HEADER

namespace primtune::segmented_reduce {

template <class In, class Out, class Op, class Init, class Accum, class Bounds = native::reduction::Multiples>
using fixed_size_rows =
    detail::most_specific_t<native::segmented_reduce::job<In, Out, Bounds, Bounds, i64, Op, Init, Accum>,
                            exact_rows<native::segmented_reduce::tunings, In, Out, int*, int*, int, Op, Init, Accum>,
                            detail::rows<>>;

// The longest segment that CUB gives to a thread, and to a warp; and the longest that leaves its block half idle.
struct cubs_limits {
  int thread;
  int warp;
  int block;

  // With a block for each, CUB does as it does with offsets, which is what the rows were measured against. Longer
  // segments it shares out in two launches, and a graph of those could not be updated to one.
  // In a short call CUB's idle threads cost nothing, and its kernel has fewer instructions to fetch.
  [[nodiscard]] __host__ __device__ bool are_wasteful_for(int size, detail::segment_count segments) const {
    constexpr int one_for_each_lane = 32;
    constexpr int fill_the_gpu_by_warps = 1 << 16;
    constexpr int fill_the_gpu_by_blocks = 1 << 13;
    constexpr int long_enough_to_share = 1 << 17;
    if (size <= warp) {
      return size > thread && size <= one_for_each_lane && segments >= fill_the_gpu_by_warps;
    }
    return size <= block && (segments >= fill_the_gpu_by_blocks || size >= long_enough_to_share);
  }
};

template <class Rows, class Stock, class In, class Out, class Op, class Init>
CUB_RUNTIME_FUNCTION cudaError_t route_by_size(Stock stock, cubs_limits limits, void* storage, size_t& bytes, In in,
                                               Out out, detail::segment_count segments, int size, Op op, Init init,
                                               cudaStream_t stream) {
  if (!limits.are_wasteful_for(size, segments)) {
    return stock(detail::rows<>{}, storage, bytes, segments);
  }
  using native::reduction::Multiples;
  return detail::route<Rows>(stock, storage, bytes, segments, stream, detail::raw(in), detail::raw(out),
                             Multiples{size, 0}, Multiples{size, 1}, op, init);
}

} // namespace primtune::segmented_reduce

CUB_NAMESPACE_BEGIN

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::segmented_reduce {

// The size being an int makes it more specialised than CUB's overload.
template <class GivenAccum = use_default, class In, class Out, class Op, class Init,
          class Accum = decltype(select_segmented_accum_t<In, Init, Op>(static_cast<GivenAccum*>(nullptr))),
          class Rows = ::primtune::segmented_reduce::fixed_size_rows<In, Out, Op, Init, Accum>,
          ::primtune::detail::enable_for_rows<Rows> = 0, class Stock = policy_selector_from_types<Accum, int, Op>,
          class Selector = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock>, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch_fixed_size(void* storage, size_t& bytes, In in, Out out,
                                                     ::cuda::std::int64_t segments, int size, Op op, Init init,
                                                     cudaStream_t stream, Selector selector = {}) {
  const auto stock = [&](auto /*taken*/, void* memory, size_t& room, ::cuda::std::int64_t count) {
    // With these arguments spelled out, only CUB's own fits, and its kernel has its usual name.
    return dispatch_fixed_size<Accum, In, Out, int, Op, Init>(memory, room, in, out, count, size, op, init, stream,
                                                              selector);
  };
  ::primtune::segmented_reduce::cubs_limits limits{};
  if (::cuda::compute_capability target{}; segments > 0 && ptx_compute_cap(target) == cudaSuccess) {
    const auto policy = selector(target);
    limits = {policy.small_reduce.items_per_tile(), policy.medium_reduce.items_per_tile(),
              policy.large_reduce.threads_per_block * policy.large_reduce.items_per_thread / 2};
  }
  return ::primtune::segmented_reduce::route_by_size<Rows>(stock, limits, storage, bytes, in, out, segments, size, op,
                                                           init, stream);
}

} // namespace detail::segmented_reduce

#else

namespace detail::reduce {

template <class Hub, class In, class Out, class Op, class Init, class Accum,
          class Stock = DispatchFixedSizeSegmentedReduce<In, Out, int, Op, Init, Accum, ::primtune::detail::hub<Hub>>,
          class Rows = ::primtune::segmented_reduce::fixed_size_rows<In, Out, Op, Init, Accum>>
struct primtune_fixed_size : Stock {
  using Stock::Dispatch;
  using Stock::Stock;
  using or_stock = ::primtune::detail::if_t<::primtune::detail::has_rows<Rows>, primtune_fixed_size, Stock>;

  CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* storage, size_t& bytes, In in, Out out,
                                                   ::cuda::std::int64_t segments, int size, Op op, Init init,
                                                   cudaStream_t stream) {
    const auto stock = [&](auto /*taken*/, void* memory, size_t& room, ::cuda::std::int64_t count) {
      return Stock::Dispatch(memory, room, in, out, count, size, op, init, stream);
    };
    using Policy = typename Hub::MaxPolicy; // these versions have one for all architectures
    return ::primtune::segmented_reduce::route_by_size<Rows>(
        stock, {Policy::SmallReducePolicy::ITEMS_PER_TILE, Policy::MediumReducePolicy::ITEMS_PER_TILE, INT_MAX},
        storage, bytes, in, out, segments, size, op, init, stream);
  }
};

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <class In, class Out, class Op, class Init, class Accum, class... Hub>
struct DispatchFixedSizeSegmentedReduce<In, Out, int, Op, Init, Accum, fixed_size_segmented_reduce::policy_hub<Hub...>>
    : primtune_fixed_size<fixed_size_segmented_reduce::policy_hub<Hub...>, In, Out, Op, Init, Accum>::or_stock {
  using base =
      typename primtune_fixed_size<fixed_size_segmented_reduce::policy_hub<Hub...>, In, Out, Op, Init, Accum>::or_stock;
  using base::base;
};

} // namespace detail::reduce

#endif

CUB_NAMESPACE_END
