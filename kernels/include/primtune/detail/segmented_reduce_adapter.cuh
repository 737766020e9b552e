// Sends the segmented reductions that have a row to that row. It follows whichever header has CUB's dispatch for them.
#pragma once

#include "../reduce.cuh"
#include "call.cuh"

#ifdef PRIMTUNE_TRIAL
#include "../trial/segmented_reduce.cuh"
#elif PRIMTUNE_HAS_OWN_ROWS
#include "../own/segmented_reduce.cuh"
#endif

#include <cub/iterator/arg_index_input_iterator.cuh>

namespace primtune::segmented_reduce {

// ArgMin and ArgMax read their items through an iterator that adds the index.
template <class In, bool FindsIndex> struct item {
  using type = detail::if_t<FindsIndex, detail::unmeasured, detail::element_t<In>>;
};
template <class In, class T> struct item<cub::ArgIndexInputIterator<In, int, T>, true> {
  using type = detail::shared_element_t<In, T*>;
};
template <class In, class Op> using item_t = typename item<In, detail::finds_index<Op>>::type;

// The initial value of ArgMin and ArgMax is CUB's own, and its type differs between versions.
template <template <class...> class Tunings, class In, class Out, class Begins, class Ends, class Index, class Op,
          class Init, class Accum, class T = item_t<In, Op>, class Offset = detail::element_t<Begins>>
using exact_rows = detail::rows_if<
    detail::are_same<Begins, Ends> && detail::is_offset<Offset> && detail::are_same<Index, index_t<Op, Offset>> &&
        detail::are_same<detail::element_t<Out>, detail::total_t<T, Op>> &&
        (detail::finds_index<Op> || detail::are_same<Init, T>) && detail::are_same<Accum, detail::reduced_t<T, Op>>,
    Tunings<detail::canonical_t<T>, detail::canonical_op_t<Op, T>, detail::offset_width_t<Offset>>>;

template <class In, class Out, class Begins, class Ends, class Index, class Op, class Init, class Accum>
using call_rows = PRIMTUNE_ROWS(segmented_reduce, In, Out, Begins, Ends, Index, Op, Init, Accum);

} // namespace primtune::segmented_reduce

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceSegmentedReduce);

#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS

namespace detail::segmented_reduce {

// These exist only for calls that have a row and the default selector.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PRIMTUNE_SEGMENTED_OVERLOAD(BEGINS, ENDS, ARE_SAME, ...)                                                       \
  template <class GivenAccum = use_default, class GivenIndex = use_default, class In, class Out, __VA_ARGS__,          \
            class Op, class Init, ::cuda::std::enable_if_t<::cuda::std::is_same_v<BEGINS, ENDS> == ARE_SAME, int> = 0, \
            class Accum = decltype(select_segmented_accum_t<In, Init, Op>(static_cast<GivenAccum*>(nullptr))),         \
            class Index = ::primtune::detail::given_or_t<                                                              \
                GivenIndex, use_default, ::cuda::std::common_type_t<it_value_t<BEGINS>, it_value_t<ENDS>>>,            \
            class Rows = ::primtune::segmented_reduce::call_rows<In, Out, BEGINS, ENDS, Index, Op, Init, Accum>,       \
            ::primtune::detail::enable_for_rows<Rows> = 0, class Stock = policy_selector_from_types<Accum, Index, Op>, \
            class Selector = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock>, int> = 0>        \
  CUB_RUNTIME_FUNCTION cudaError_t dispatch(                                                                           \
      void* storage, size_t& bytes, In in, Out out, ::cuda::std::int64_t segments, BEGINS begins, ENDS ends, Op op,    \
      Init init, PRIMTUNE_LONGEST_SEGMENT(size_t longest) cudaStream_t stream, Selector /*stock*/ = {}) {              \
    namespace ours = ::primtune::detail;                                                                               \
    const auto through_cub = [&](auto taken, void* memory, size_t& size, ::cuda::std::int64_t count) {                 \
      return dispatch<Accum, Index>(memory, size, ours::raw(in), ours::raw(out), count, ours::raw(begins),             \
                                    ours::raw(ends), op, init, PRIMTUNE_LONGEST_SEGMENT(longest) stream,               \
                                    ours::selector<Stock, decltype(taken)>{});                                         \
    };                                                                                                                 \
    return ours::route<ours::told_t<Rows, Stock>>(through_cub, storage, bytes, segments, stream, ours::raw(in),        \
                                                  ours::raw(out), ours::raw(begins), ours::raw(ends), op, init);       \
  }
// NOLINTEND(bugprone-macro-parentheses)

PRIMTUNE_FOR_EACH_KIND_OF_OFFSETS(PRIMTUNE_SEGMENTED_OVERLOAD)
#undef PRIMTUNE_SEGMENTED_OVERLOAD

} // namespace detail::segmented_reduce

#else

namespace detail {

template <class Hub, class In, class Out, class Begins, class Ends, class Index, class Op, class Init, class Accum>
struct primtune_segmented_reduce {
  template <class Rows, class To = ::primtune::detail::raw_t<Out>>
  using with = DispatchSegmentedReduce<::primtune::detail::raw_t<In>, To, ::primtune::detail::raw_t<Begins>,
                                       ::primtune::detail::raw_t<Ends>, Index, Op, Init, Accum,
                                       ::primtune::detail::overlay_hub<Hub, Rows>>;
};

template <class Hub, class In, class Out, class Begins, class Ends, class Index, class Op, class Init, class Accum>
using primtune_segmented_reduce_t = ::primtune::detail::redirect_t<
    ::primtune::segmented_reduce::call_rows<In, Out, Begins, Ends, Index, Op, Init, Accum>,
    DispatchSegmentedReduce<In, Out, Begins, Ends, Index, Op, Init, Accum, ::primtune::detail::hub<Hub>>,
    primtune_segmented_reduce<Hub, In, Out, Begins, Ends, Index, Op, Init, Accum>,
    ::primtune::detail::parameters<::primtune::detail::types<In, Out>, ::primtune::detail::segment_count,
                                   ::primtune::detail::types<Begins, Ends, Op, Init>>>;

} // namespace detail

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <class In, class Out, class Begins, class Ends, class Index, class Op, class Init, class Accum, class... Hub>
struct DispatchSegmentedReduce<In, Out, Begins, Ends, Index, Op, Init, Accum, detail::reduce::policy_hub<Hub...>>
    : detail::primtune_segmented_reduce_t<detail::reduce::policy_hub<Hub...>, In, Out, Begins, Ends, Index, Op, Init,
                                          Accum> {
  using base = detail::primtune_segmented_reduce_t<detail::reduce::policy_hub<Hub...>, In, Out, Begins, Ends, Index, Op,
                                                   Init, Accum>;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#if defined(PRIMTUNE_NATIVE) && defined(PRIMTUNE_FIXED_SIZE_DISPATCH_HEADER)
#include "../native/segmented_reduce/fixed_size_adapter.cuh"
#endif
