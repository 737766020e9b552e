// CUB includes this in place of its own header. It sends the UniqueByKey calls that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_unique_by_key.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/redirect.cuh"
#include "../../../primtune/unique.cuh"

namespace primtune::unique_by_key {

template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset>
using call_rows =
    detail::rows_if<detail::counts_equal_runs<Count, Equality>,
                    rows<detail::shared_element_t<Keys, Unique>, detail::shared_element_t<Values, Kept>, Offset>>;

} // namespace primtune::unique_by_key

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceSelect);

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::unique_by_key {

// More specialised than CUB's overload, and exists only for calls that have a row and the default selector.
template <class Keys, class Values, class Unique, class Kept, class Count, class Offset,
          class Rows =
              ::primtune::unique_by_key::call_rows<Keys, Values, Unique, Kept, Count, ::cuda::std::equal_to<>, Offset>,
          ::primtune::detail::enable_for_rows<Rows> = 0, class Key = ::primtune::detail::element_t<Keys>,
          class Value = ::primtune::detail::element_t<Values>, class Stock = policy_selector_from_types<Key, Value>,
          class Selector = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock>, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, Keys keys, Values values, Unique unique,
                                          Kept kept, Count count, ::cuda::std::equal_to<> equality, Offset items,
                                          cudaStream_t stream, Selector /*stock*/ = {}) {
  namespace ours = ::primtune::detail;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset some) {
    return dispatch(memory, size, ours::raw(keys), ours::raw(values), ours::raw(unique), ours::raw(kept),
                    ours::raw(count), equality, some, stream, ours::selector<Stock, decltype(taken)>{});
  };
  return ours::route<Rows>(through_cub, storage, bytes, items, stream, ours::raw(keys), ours::raw(values));
}

} // namespace detail::unique_by_key

#else

namespace detail {

template <class Hub, class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset,
          class Rows = ::primtune::unique_by_key::call_rows<Keys, Values, Unique, Kept, Count, Equality, Offset>>
using primtune_unique_by_key_t = ::primtune::detail::redirect_t<
    Rows, DispatchUniqueByKey<Keys, Values, Unique, Kept, Count, Equality, Offset, ::primtune::detail::hub<Hub>>,
    ::primtune::detail::tuned_dispatch<DispatchUniqueByKey, Hub, ::primtune::detail::raw_t<Keys>,
                                       ::primtune::detail::raw_t<Values>, ::primtune::detail::raw_t<Unique>,
                                       ::primtune::detail::raw_t<Kept>, ::primtune::detail::raw_t<Count>, Equality,
                                       Offset>,
    ::primtune::detail::parameters<::primtune::detail::types<Keys, Values, Unique, Kept, Count, Equality>, Offset>>;

} // namespace detail

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset, class... Hub>
struct DispatchUniqueByKey<Keys, Values, Unique, Kept, Count, Equality, Offset,
                           detail::unique_by_key::policy_hub<Hub...>>
    : detail::primtune_unique_by_key_t<detail::unique_by_key::policy_hub<Hub...>, Keys, Values, Unique, Kept, Count,
                                       Equality, Offset> {
  using base = detail::primtune_unique_by_key_t<detail::unique_by_key::policy_hub<Hub...>, Keys, Values, Unique, Kept,
                                                Count, Equality, Offset>;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
