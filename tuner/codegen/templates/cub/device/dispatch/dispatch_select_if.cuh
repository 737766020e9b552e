// CUB includes this in place of its own header. Of its selections, it sends Unique to a row, if there is one.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_select_if.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/handover.cuh"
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
          ::primtune::detail::enable_for_rows<
              ::primtune::unique::call_rows<In, Out, Count, ::cuda::std::equal_to<>, Offset>> = 0,
          class Stock = policy_selector_from_types<In, NullType*, Out, Offset, Kind>, class Selector = Stock,
          ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock> && Kind == SelectImpl::Select, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, In in, NullType* no_flags, Out out, Count count,
                                          NullType no_predicate, ::cuda::std::equal_to<> equality, Offset items,
                                          cudaStream_t stream, Selector /*stock*/ = {}) {
  using ::primtune::detail::raw;
  return dispatch<Kind>(storage, bytes, raw(in), no_flags, raw(out), raw(count), no_predicate, equality, items, stream,
                        ::primtune::unique::selector<::primtune::detail::element_t<In>>{});
}

} // namespace detail::select

#else

namespace detail {

template <class In, class Out, class Count, class Equality, class Offset, class Hub>
using primtune_select_t =
    DispatchSelectIf<In, NullType*, Out, Count, NullType, Equality, Offset, PRIMTUNE_PLAIN_SELECTION, Hub>;

template <class T, class Part>
using primtune_unique_hub = select::policy_hub<T, NullType, Part, false, PRIMTUNE_PLAIN_SELECTION>;

template <class Hub, class In, class Out, class Count, class Equality, class Offset,
          class Rows = ::primtune::unique::call_rows<In, Out, Count, Equality, Offset>>
using primtune_unique_t = ::primtune::detail::handover_t<
    Rows, primtune_select_t<In, Out, Count, Equality, Offset, ::primtune::detail::hub<Hub>>,
    primtune_select_t<::primtune::detail::raw_t<In>, ::primtune::detail::raw_t<Out>, ::primtune::detail::raw_t<Count>,
                      Equality, Offset, ::primtune::detail::hub<Hub, Rows>>,
    In, NullType*, Out, Count, NullType, Equality, Offset, cudaStream_t>;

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
#endif
