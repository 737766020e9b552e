// CUB includes this in place of its own header. It sends the encodes and non-trivial-runs calls that have a row to it.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_rle.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/call.cuh"
#include "../../../primtune/run_length_encode.cuh"

#include PRIMTUNE_ENCODE_DISPATCH_HEADER

#ifdef PRIMTUNE_TRIAL
#include "../../../primtune/trial/run_length_encode.cuh"
#endif

namespace primtune::encode {

// Encode is reduce-by-key over a constant iterator; its own hub or selector is what tells the two apart.
template <template <class...> class Tunings, class Keys, class Unique, class Ones, class Lengths, class Count,
          class Equality, class Op, class Offset, class Accum>
using exact_rows =
    detail::rows_if<detail::counts_equal_runs<Count, Equality, detail::element_t<Keys>> && detail::are_same<Op, sum> &&
                        detail::is_constant_iterator<Ones>,
                    lookup<Tunings, detail::keys_argument_t<Keys, Unique>, detail::element_t<Lengths>, Offset>>;

template <class Keys, class Unique, class Ones, class Lengths, class Count, class Equality, class Op, class Offset,
          class Accum>
using call_rows = PRIMTUNE_ROWS(encode, Keys, Unique, Ones, Lengths, Count, Equality, Op, Offset, Accum);

} // namespace primtune::encode

namespace primtune::non_trivial_runs {

template <template <class...> class Tunings, class Keys, class Offsets, class Lengths, class Count, class Equality,
          class Offset, class Length = detail::canonical_t<detail::element_t<Lengths>>>
using exact_rows = detail::rows_if<detail::counts_equal_runs<Count, Equality, detail::element_t<Keys>> &&
                                       detail::are_same<detail::canonical_t<detail::element_t<Offsets>>, Length>,
                                   lookup<Tunings, detail::compared_t<Keys>, Length, Offset>>;

template <class Keys, class Offsets, class Lengths, class Count, class Equality, class Offset>
using call_rows = PRIMTUNE_ROWS(non_trivial_runs, Keys, Offsets, Lengths, Count, Equality, Offset);

} // namespace primtune::non_trivial_runs

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceRunLengthEncode);

#if PRIMTUNE_CCCL_HAS_SELECTORS

// These overloads are more specialised than CUB's, and exist only for calls that have a row and the default selector.
namespace detail::reduce_by_key {

template <class Given = void, class Keys, class Unique, class Ones, class Lengths, class Count, class Offset,
          class Selector, class Accum = ::cuda::std::__accumulator_t<::cuda::std::plus<>, it_value_t<Ones>>,
          class Rows = ::primtune::encode::call_rows<Keys, Unique, Ones, Lengths, Count, ::cuda::std::equal_to<>,
                                                     ::cuda::std::plus<>, Offset, Accum>,
          ::primtune::detail::enable_for_rows<Rows> = 0,
          class Stock = rle::encode::policy_selector_from_types<Accum, ::primtune::detail::unique_key_t<Keys, Unique>>,
          ::cuda::std::enable_if_t<::primtune::detail::wraps<Selector, Stock>, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch_streaming(void* storage, size_t& bytes, Keys keys, Unique unique, Ones ones,
                                                    Lengths lengths, Count count, ::cuda::std::equal_to<> equality,
                                                    ::cuda::std::plus<> op, Offset items, cudaStream_t stream,
                                                    Selector /*stock*/) {
  namespace ours = ::primtune::detail;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset some) {
    return dispatch_streaming(memory, size, ours::raw(keys), ours::raw(unique), ones, ours::raw(lengths),
                              ours::raw(count), equality, op, some, stream,
                              ours::selector<Selector, decltype(taken)>{});
  };
  return ours::route<ours::told_t<Rows, Selector>>(through_cub, storage, bytes, items, stream, ours::raw(keys),
                                                   ours::raw(unique), ones, ours::raw(lengths), ours::raw(count),
                                                   equality, op);
}

} // namespace detail::reduce_by_key

namespace detail::rle {

template <
    class Keys, class Offsets, class Lengths, class Count, class Offset,
    class Rows =
        ::primtune::non_trivial_runs::call_rows<Keys, Offsets, Lengths, Count, ::cuda::std::equal_to<>, Offset>,
    ::primtune::detail::enable_for_rows<Rows> = 0,
    class Stock = non_trivial_runs::policy_selector_from_types<non_void_value_t<Lengths, Offset>, it_value_t<Keys>>,
    class Selector = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock>, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, Keys keys, Offsets offsets, Lengths lengths,
                                          Count count, ::cuda::std::equal_to<> equality, Offset items,
                                          cudaStream_t stream, Selector /*stock*/ = {}) {
  namespace ours = ::primtune::detail;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset some) {
    return dispatch(memory, size, ours::raw(keys), ours::raw(offsets), ours::raw(lengths), ours::raw(count), equality,
                    some, stream, ours::selector<Stock, decltype(taken)>{});
  };
  return ours::route<ours::told_t<Rows, Stock>>(through_cub, storage, bytes, items, stream, ours::raw(keys),
                                                ours::raw(offsets), ours::raw(lengths), ours::raw(count), equality);
}

} // namespace detail::rle

#else

namespace detail {

template <class Hub, class Keys, class Unique, class Ones, class Lengths, class Count, class Equality, class Op,
          class Offset, class Accum>
using primtune_encode_t = ::primtune::detail::keyed_dispatch_t<
    PRIMTUNE_ENCODE_DISPATCH, Hub,
    ::primtune::encode::call_rows<Keys, Unique, Ones, Lengths, Count, Equality, Op, Offset, Accum>, Keys, Unique, Ones,
    Lengths, Count, Equality, Op, Offset, Accum>;

template <class Hub, class Keys, class Offsets, class Lengths, class Count, class Equality, class Offset,
          class Rows = ::primtune::non_trivial_runs::call_rows<Keys, Offsets, Lengths, Count, Equality, Offset>>
using primtune_runs_t = ::primtune::detail::redirect_t<
    Rows, DeviceRleDispatch<Keys, Offsets, Lengths, Count, Equality, Offset, ::primtune::detail::hub<Hub>>,
    ::primtune::detail::tuned_dispatch<DeviceRleDispatch, Hub, ::primtune::detail::raw_t<Keys>,
                                       ::primtune::detail::raw_t<Offsets>, ::primtune::detail::raw_t<Lengths>,
                                       ::primtune::detail::raw_t<Count>, Equality, Offset>,
    ::primtune::detail::parameters<::primtune::detail::types<Keys, Offsets, Lengths, Count, Equality>, Offset>>;

} // namespace detail

// These match only CUB's default hubs: a caller that passes its own keeps it.
template <class Keys, class Unique, class Ones, class Lengths, class Count, class Equality, class Op, class Offset,
          class Accum, class... Hub>
struct PRIMTUNE_ENCODE_DISPATCH<Keys, Unique, Ones, Lengths, Count, Equality, Op, Offset, Accum,
                                detail::rle::encode::policy_hub<Hub...>>
    : detail::primtune_encode_t<detail::rle::encode::policy_hub<Hub...>, Keys, Unique, Ones, Lengths, Count, Equality,
                                Op, Offset, Accum> {
  using base = detail::primtune_encode_t<detail::rle::encode::policy_hub<Hub...>, Keys, Unique, Ones, Lengths, Count,
                                         Equality, Op, Offset, Accum>;
  using base::base;
};

template <class Keys, class Offsets, class Lengths, class Count, class Equality, class Offset, class... Hub>
struct DeviceRleDispatch<Keys, Offsets, Lengths, Count, Equality, Offset,
                         detail::rle::non_trivial_runs::policy_hub<Hub...>>
    : detail::primtune_runs_t<detail::rle::non_trivial_runs::policy_hub<Hub...>, Keys, Offsets, Lengths, Count,
                              Equality, Offset> {
  using base = detail::primtune_runs_t<detail::rle::non_trivial_runs::policy_hub<Hub...>, Keys, Offsets, Lengths, Count,
                                       Equality, Offset>;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
