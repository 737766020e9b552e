// CUB includes this in place of its own header. Of its selections, it sends Unique to a row, if there is one.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_select_if.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/redirect.cuh"
#include "../../../primtune/unique.cuh"

namespace primtune::unique {

template <class In, class Out, class Count, class Equality, class Offset>
using call_rows =
    detail::rows_if<detail::counts_equal_runs<Count, Equality> && detail::are_same<Offset, ::cuda::std::int64_t>,
                    rows<detail::shared_element_t<In, Out>>>;

} // namespace primtune::unique

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceSelect);

// Unique is the selection that has neither flags nor a predicate.
#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::select {

// More specialised than CUB's overload, and exists only for calls that have a row and the default selector.
template <SelectImpl Kind, class In, class Out, class Count, class Offset,
          class Rows = ::primtune::unique::call_rows<In, Out, Count, ::cuda::std::equal_to<>, Offset>,
          ::primtune::detail::enable_for_rows<Rows> = 0,
          class Stock = policy_selector_from_types<In, NullType*, Out, Offset, Kind>, class Selector = Stock,
          ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock> && Kind == SelectImpl::Select, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, In in, NullType* no_flags, Out out, Count count,
                                          NullType no_predicate, ::cuda::std::equal_to<> equality, Offset items,
                                          cudaStream_t stream, Selector /*stock*/ = {}) {
  namespace ours = ::primtune::detail;
  using T = ours::element_t<In>;
  using OnPointers = policy_selector_from_types<T*, NullType*, T*, Offset, Kind>;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset some) {
    return dispatch<Kind>(memory, size, ours::raw(in), no_flags, ours::raw(out), ours::raw(count), no_predicate,
                          equality, some, stream, ours::selector<OnPointers, decltype(taken)>{});
  };
  return ours::route<Rows>(through_cub, storage, bytes, items, stream, ours::raw(in));
}

} // namespace detail::select

#else

namespace detail {

template <class In, class Out, class Count, class Equality, class Offset, class Hub>
using primtune_select_t =
    DispatchSelectIf<In, NullType*, Out, Count, NullType, Equality, Offset, PRIMTUNE_PLAIN_SELECTION, Hub>;

template <class In, class Out, class Count, class Equality, class Offset, class Hub> struct primtune_unique {
  template <class Rows>
  using with = primtune_select_t<In, Out, Count, Equality, Offset, ::primtune::detail::hub<Hub, Rows>>;
};

template <class T, class Part>
using primtune_unique_hub = select::policy_hub<T, NullType, Part, false, PRIMTUNE_PLAIN_SELECTION>;

template <class Hub, class In, class Out, class Count, class Equality, class Offset,
          class Rows = ::primtune::unique::call_rows<In, Out, Count, Equality, Offset>>
using primtune_unique_t = ::primtune::detail::redirect_t<
    Rows, primtune_select_t<In, Out, Count, Equality, Offset, ::primtune::detail::hub<Hub>>,
    primtune_unique<::primtune::detail::raw_t<In>, ::primtune::detail::raw_t<Out>, ::primtune::detail::raw_t<Count>,
                    Equality, Offset, Hub>,
    ::primtune::detail::parameters<::primtune::detail::types<In, NullType*, Out, Count, NullType, Equality>, Offset>>;

} // namespace detail

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <class In, class Out, class Count, class Equality, class Offset, class T, class Part>
struct DispatchSelectIf<In, NullType*, Out, Count, NullType, Equality, Offset, PRIMTUNE_PLAIN_SELECTION,
                        detail::primtune_unique_hub<T, Part>>
    : detail::primtune_unique_t<detail::primtune_unique_hub<T, Part>, In, Out, Count, Equality, Offset> {
  using base = detail::primtune_unique_t<detail::primtune_unique_hub<T, Part>, In, Out, Count, Equality, Offset>;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
