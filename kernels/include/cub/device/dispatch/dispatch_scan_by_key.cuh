// CUB includes this in place of its own header. It sends the scans by key that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_scan_by_key.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/redirect.cuh"
#include "../../../primtune/scan_by_key.cuh"

namespace primtune::scan_by_key {

template <class Init, class Value>
using form_t = detail::if_t<detail::are_same<Init, cub::NullType>, inclusive,
                            detail::if_t<detail::are_same<Init, Value>, exclusive, detail::unmeasured>>;

template <class Keys, class In, class Out, class Equality, class Op, class Init, class Offset, class Accum,
          class Value = detail::shared_element_t<In, Out>>
using call_rows = detail::rows_if<detail::are_same<Equality, ::cuda::std::equal_to<>> &&
                                      detail::are_same<Accum, detail::accumulator_t<Value, Op>>,
                                  rows<detail::element_t<Keys>, Value, Op, form_t<Init, Value>, Offset>>;

} // namespace primtune::scan_by_key

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceScan);

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::scan_by_key {

// More specialised than CUB's overload, and exists only for calls that have a row and the default selector.
template <
    PRIMTUNE_SCAN_BY_KEY_PARAMETERS(Keys, In, Out, Op, Init, Offset, Given),
    class Key = ::primtune::detail::element_t<Keys>, class Value = ::primtune::detail::element_t<In>,
    class Accum = ::primtune::detail::given_or_t<Given, use_default, ::primtune::detail::accumulator_t<Value, Op>>,
    class Rows = ::primtune::scan_by_key::call_rows<Keys, In, Out, ::cuda::std::equal_to<>, Op, Init, Offset, Accum>,
    ::primtune::detail::enable_for_rows<Rows> = 0, class Stock = policy_selector_from_types<Key, Accum, Value, Op>,
    class Selector = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock>, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, Keys keys, In in, Out out,
                                          ::cuda::std::equal_to<> equality, Op op, Init init, Offset items,
                                          cudaStream_t stream, Selector /*stock*/ = {}) {
  namespace ours = ::primtune::detail;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset count) {
    return dispatch(memory, size, ours::raw(keys), ours::raw(in), ours::raw(out), equality, op, init, count, stream,
                    ours::selector<Stock, decltype(taken)>{});
  };
  return ours::route<Rows>(through_cub, storage, bytes, items, stream, ours::raw(keys), ours::raw(in), op);
}

} // namespace detail::scan_by_key

#else

namespace detail {

template <class Hub, class Keys, class In, class Out, class Equality, class Op, class Init, class Offset, class Accum,
          class Rows = ::primtune::scan_by_key::call_rows<Keys, In, Out, Equality, Op, Init, Offset, Accum>>
using primtune_scan_by_key_t = ::primtune::detail::redirect_t<
    Rows, DispatchScanByKey<Keys, In, Out, Equality, Op, Init, Offset, Accum, ::primtune::detail::hub<Hub>>,
    ::primtune::detail::tuned_dispatch<DispatchScanByKey, Hub, ::primtune::detail::raw_t<Keys>,
                                       ::primtune::detail::raw_t<In>, ::primtune::detail::raw_t<Out>, Equality, Op,
                                       Init, Offset, Accum>,
    ::primtune::detail::parameters<::primtune::detail::types<Keys, In, Out, Equality, Op, Init>, Offset>>;

} // namespace detail

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <class Keys, class In, class Out, class Equality, class Op, class Init, class Offset, class Accum,
          class... Hub>
struct DispatchScanByKey<Keys, In, Out, Equality, Op, Init, Offset, Accum, detail::scan_by_key::policy_hub<Hub...>>
    : detail::primtune_scan_by_key_t<detail::scan_by_key::policy_hub<Hub...>, Keys, In, Out, Equality, Op, Init, Offset,
                                     Accum> {
  using base = detail::primtune_scan_by_key_t<detail::scan_by_key::policy_hub<Hub...>, Keys, In, Out, Equality, Op,
                                              Init, Offset, Accum>;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
