// CUB includes this in place of its own header. It sends the UniqueByKey calls that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_unique_by_key.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include <cub/detail/choose_offset.cuh>

#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/call.cuh"
#include "../../../primtune/unique.cuh"

#ifdef PRIMTUNE_TRIAL
#include "../../../primtune/trial/unique_by_key.cuh"
#elif PRIMTUNE_HAS_OWN_ROWS
#include "../../../primtune/own/unique_by_key.cuh"
#endif

namespace primtune::unique_by_key {

template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset>
using plain_rows =
    detail::rows_if<detail::counts_equal_runs<Count, Equality>,
                    rows<detail::shared_element_t<Keys, Unique>, detail::shared_element_t<Values, Kept>, Offset>>;

#ifdef PRIMTUNE_NATIVE
template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset,
          class Job = native::unique_by_key::job<Keys, Values, Unique, Kept, Count, Equality, Offset>>
using usual_rows = detail::most_specific_t<Job, typename Job::exact_rows,
                                           plain_rows<Keys, Values, Unique, Kept, Count, Equality, Offset>>;
#else
template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset>
using usual_rows = plain_rows<Keys, Values, Unique, Kept, Count, Equality, Offset>;
#endif

template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset,
          class Usual = usual_rows<Keys, Values, Unique, Kept, Count, Equality, Offset>>
using call_rows = PRIMTUNE_OWN_OR(Usual, unique_by_key<Keys, Values, Unique, Kept, Count, Equality, Offset>);

} // namespace primtune::unique_by_key

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceSelect);

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::unique_by_key {

template <class Keys, class Values>
using primtune_stock = policy_selector_from_types<it_value_t<Keys>, it_value_t<Values>>;

template <class Rows, class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset>
CUB_RUNTIME_FUNCTION cudaError_t primtune_route(void* storage, size_t& bytes, Keys keys, Values values, Unique unique,
                                                Kept kept, Count count, Equality equality, Offset items,
                                                cudaStream_t stream) {
  namespace ours = ::primtune::detail;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset some) {
    return dispatch(memory, size, ours::raw(keys), ours::raw(values), ours::raw(unique), ours::raw(kept),
                    ours::raw(count), equality, some, stream,
                    ours::selector<primtune_stock<Keys, Values>, decltype(taken)>{});
  };
  return ours::route<ours::told_t<Rows, primtune_stock<Keys, Values>>>(
      through_cub, storage, bytes, items, stream, ours::raw(keys), ours::raw(values), ours::raw(unique),
      ours::raw(kept), ours::raw(count), equality);
}

// More specialised than CUB's overload, and exists only for calls that have a row and the default selector.
template <class Keys, class Values, class Unique, class Kept, class Count, class Offset,
          class Rows =
              ::primtune::unique_by_key::call_rows<Keys, Values, Unique, Kept, Count, ::cuda::std::equal_to<>, Offset>,
          ::primtune::detail::enable_for_rows<Rows> = 0, class Stock = primtune_stock<Keys, Values>,
          class Selector = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock>, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, Keys keys, Values values, Unique unique,
                                          Kept kept, Count count, ::cuda::std::equal_to<> equality, Offset items,
                                          cudaStream_t stream, Selector /*stock*/ = {}) {
  return primtune_route<Rows>(storage, bytes, keys, values, unique, kept, count, equality, items, stream);
}

// With any other equality, only a fixed type of count is left to make an overload more specialised. The public API has
// these two.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define PRIMTUNE_WITH_ANY_EQUALITY(OFFSET)                                                                             \
  template <class Keys, class Values, class Unique, class Kept, class Count, class Equality,                           \
            ::cuda::std::enable_if_t<!::cuda::std::is_same_v<Equality, ::cuda::std::equal_to<>>, int> = 0,             \
            class Rows = ::primtune::unique_by_key::call_rows<Keys, Values, Unique, Kept, Count, Equality, OFFSET>,    \
            ::primtune::detail::enable_for_rows<Rows> = 0, class Stock = primtune_stock<Keys, Values>,                 \
            class Selector = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock>, int> = 0>        \
  CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, Keys keys, Values values, Unique unique,     \
                                            Kept kept, Count count, Equality equality, OFFSET items,                   \
                                            cudaStream_t stream, Selector /*stock*/ = {}) {                            \
    return primtune_route<Rows>(storage, bytes, keys, values, unique, kept, count, equality, items, stream);           \
  }
// NOLINTEND(bugprone-macro-parentheses)

PRIMTUNE_WITH_ANY_EQUALITY(choose_offset_t<::primtune::u32>)
PRIMTUNE_WITH_ANY_EQUALITY(choose_offset_t<::primtune::u64>)
#undef PRIMTUNE_WITH_ANY_EQUALITY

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
