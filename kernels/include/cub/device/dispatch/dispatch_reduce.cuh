// CUB includes this in place of its own header. It sends the reductions that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_reduce.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/redirect.cuh"
#include "../../../primtune/reduce.cuh"

#if !PRIMTUNE_CCCL_HAS_SEGMENTED_HEADERS
#include "../../../primtune/detail/segmented_reduce_adapter.cuh"
#endif

namespace primtune::reduce {

// The output plays no part. A row's pass never sees it, and Thrust asks for the size of the storage with another.
template <class In, class Offset, class Op, class Init, class Accum, class T = detail::element_t<In>>
using call_rows = detail::rows_if<detail::are_same<Init, T> && detail::are_same<Accum, detail::accumulator_t<T, Op>>,
                                  rows<T, Op, Offset>>;

} // namespace primtune::reduce

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceReduce);

#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS

// These overloads are more specialised than CUB's, and exist only for calls that have a row and the default selector.
// A reduction that is not Stable has no second pass, and adds its blocks' totals with atomics.
namespace detail::reduce {

#define PRIMTUNE_REDUCE_OVERLOAD(OFFSET)                                                                               \
  template <                                                                                                           \
      class Given = use_default, bool Stable = true, class In, class Out, class Op, class T,                           \
      class Accum = ::primtune::detail::given_or_t<Given, use_default, ::primtune::detail::accumulator_t<T, Op>>,      \
      class Rows = ::primtune::reduce::call_rows<In, OFFSET, Op, T, Accum>,                                            \
      ::primtune::detail::enable_for_rows<Rows> = 0, class Stock = policy_selector_from_types<Accum, OFFSET, Op>,      \
      class Selector = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock> && Stable, int> = 0>    \
  CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, In in, Out out, OFFSET items, Op op, T init, \
                                            cudaStream_t stream, ::cuda::std::identity transform = {},                 \
                                            Selector = {}) {                                                           \
    namespace ours = ::primtune::detail;                                                                               \
    const auto through_cub = [&](auto taken, void* memory, size_t& size, OFFSET count) {                               \
      return dispatch<Given>(memory, size, ours::raw(in), ours::raw(out), count, op, init, stream, transform,          \
                             ours::selector<Stock, decltype(taken)>{});                                                \
    };                                                                                                                 \
    return ours::route<Rows>(through_cub, storage, bytes, items, stream, ours::raw(in), op);                           \
  }

PRIMTUNE_REDUCE_OVERLOAD(choose_offset_t<::primtune::i32>)
PRIMTUNE_REDUCE_OVERLOAD(choose_offset_t<::primtune::i64>)

#undef PRIMTUNE_REDUCE_OVERLOAD

} // namespace detail::reduce

#else

namespace detail {

template <class Hub, class In, class Out, class Offset, class Op, class Init, class Accum> struct primtune_reduce {
  template <class Rows>
  using with = DispatchReduce<::primtune::detail::raw_t<In>, ::primtune::detail::raw_t<Out>, Offset, Op, Init, Accum,
                              PRIMTUNE_REDUCE_HUB_ARGUMENTS(::primtune::detail::overlay_hub<Hub, Rows>)>;
  template <class... Transform>
  using parameters =
      ::primtune::detail::parameters<::primtune::detail::types<In, Out>, Offset, ::primtune::detail::types<Op, Init>,
                                     ::primtune::detail::types<Transform...>>;
};

// The calls that take an environment pass the transform, and the others leave it out.
template <class Hub, class In, class Out, class Offset, class Op, class Init, class Accum,
          class Rows = ::primtune::reduce::call_rows<In, Offset, Op, Init, Accum>,
          class Stock = DispatchReduce<In, Out, Offset, Op, Init, Accum,
                                       PRIMTUNE_REDUCE_HUB_ARGUMENTS(::primtune::detail::hub<Hub>)>,
          class Tuned = primtune_reduce<Hub, In, Out, Offset, Op, Init, Accum>>
using primtune_reduce_t = ::primtune::detail::redirect_t<
    Rows, ::primtune::detail::redirect_t<Rows, Stock, Tuned, typename Tuned::template parameters<>>, Tuned,
    typename Tuned::template parameters<::primtune::detail::no_transform>>;

} // namespace detail

// Matches only CUB's default hub and no transform: a caller that passes its own keeps it.
template <class In, class Out, class Offset, class Op, class Init, class Accum, class... Hub>
struct DispatchReduce<In, Out, Offset, Op, Init, Accum,
                      PRIMTUNE_REDUCE_HUB_ARGUMENTS(detail::reduce::policy_hub<Hub...>)>
    : detail::primtune_reduce_t<detail::reduce::policy_hub<Hub...>, In, Out, Offset, Op, Init, Accum> {
  using base = detail::primtune_reduce_t<detail::reduce::policy_hub<Hub...>, In, Out, Offset, Op, Init, Accum>;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
