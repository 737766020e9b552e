// CUB includes this in place of its own header. It sends the selections that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_select_if.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/selection/rows.cuh"

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceSelect);

// Rows are for the public API's count, of 64 bits. A call in place runs stock where its row has a policy of CUB's.
#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::select {

// CUB's dispatch with rows, for any iterators.
template <SelectImpl Kind, class Stock> struct primtune_dispatch {
  template <class Rows, class... Arguments>
  CUB_RUNTIME_FUNCTION static cudaError_t run(void* storage, size_t& bytes, ::primtune::i64 items, cudaStream_t stream,
                                              Arguments... arguments) {
    using Policies = ::primtune::detail::rows_if<!PRIMTUNE_SELECTS_IN_PLACE(Kind), Rows>;
    return select::dispatch<Kind>(storage, bytes, arguments..., items, stream,
                                  ::primtune::detail::selector<Stock, Policies>{});
  }
};

// More specialised than CUB's overload, and exists only for calls that have a row and the default selector.
template <SelectImpl Kind, class In, class Flags, class Out, class Count, class Predicate, class Equality,
          ::cuda::std::enable_if_t<!PRIMTUNE_PARTITIONS(Kind), int> = 0,
          class Rows = ::primtune::detail::selection_rows<PRIMTUNE_SELECTS_IN_PLACE(Kind), In, Flags, Out, Count,
                                                          Predicate, Equality>,
          ::primtune::detail::enable_for_rows<Rows> = 0,
          class Stock = policy_selector_from_types<In, Flags, Out, ::primtune::i64, Kind>, class Selector = Stock,
          ::cuda::std::enable_if_t<::cuda::std::is_same_v<Selector, Stock>, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, In in, Flags flags, Out out, Count count,
                                          Predicate predicate, Equality equality, ::primtune::i64 items,
                                          cudaStream_t stream, Selector /*stock*/ = {}) {
  namespace ours = ::primtune::detail;
  using T = it_value_t<In>;
  using Cub = primtune_dispatch<Kind, policy_selector_from_types<T*, it_value_t<Flags>*, T*, ::primtune::i64, Kind>>;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, ::primtune::i64 some) {
    return Cub::template run<decltype(taken)>(memory, size, some, stream, ours::raw(in), ours::raw(flags),
                                              ours::raw(out), ours::raw(count), predicate, equality);
  };
  return ours::route<ours::told_t<Rows, Cub>>(through_cub, storage, bytes, items, stream, ours::raw(in),
                                              ours::raw(flags), ours::raw(out), ours::raw(count), predicate, equality);
}

} // namespace detail::select

#endif

#if PRIMTUNE_CCCL_SELECTS_BY_HUB

namespace detail {

template <PRIMTUNE_SELECTION_PARAMETER(Kind), class Hub, class In, class Flags, class Out, class Count, class Predicate,
          class Equality>
struct primtune_selection {
  template <class Rows, class To = Out, class Number = Count>
  using with = DispatchSelectIf<
      In, Flags, To, Number, Predicate, Equality, ::primtune::i64, PRIMTUNE_SELECTION_KIND(Kind),
      ::primtune::detail::hub<Hub, ::primtune::detail::rows_if<!PRIMTUNE_SELECTS_IN_PLACE(Kind), Rows>>>;

  // For a trial, which has outputs of its own.
  template <class Rows, class To, class Number>
  static cudaError_t run(void* storage, size_t& bytes, ::primtune::i64 items, cudaStream_t stream, In in, Flags flags,
                         To out, Number count, Predicate predicate, Equality equality) {
    return with<Rows, To, Number>::Dispatch(storage, bytes, in, flags, out, count, predicate, equality, items, stream);
  }
};

template <PRIMTUNE_SELECTION_PARAMETER(Kind), class T, class Flag, class Part>
using primtune_selection_hub = select::policy_hub<T, Flag, Part, false, PRIMTUNE_SELECTION_HUB_KIND(Kind)>;

template <PRIMTUNE_SELECTION_PARAMETER(Kind), class... Call>
using primtune_selection_rows = ::primtune::detail::selection_rows<PRIMTUNE_SELECTS_IN_PLACE(Kind), Call...>;

// The type of the count, for a call that has a row. Any other must keep CUB's own class, since in 3.4 the name of the
// kernel holds that of the hub.
template <PRIMTUNE_SELECTION_PARAMETER(Kind), class... Call>
using primtune_count_with_rows =
    ::cuda::std::enable_if_t<!PRIMTUNE_PARTITIONS(Kind) &&
                                 ::primtune::detail::has_rows<primtune_selection_rows<Kind, Call...>>,
                             ::primtune::i64>;

template <PRIMTUNE_SELECTION_PARAMETER(Kind), class Hub, class... Call>
using primtune_selection_t = ::primtune::detail::redirect<
    typename primtune_selection<Kind, Hub, Call...>::template with<::primtune::detail::rows<>>,
    primtune_selection<Kind, Hub, ::primtune::detail::raw_t<Call>...>, primtune_selection_rows<Kind, Call...>,
    ::primtune::detail::parameters<::primtune::detail::types<Call...>, ::primtune::i64>>;

} // namespace detail

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <class In, class Flags, class Out, class Count, class Predicate, class Equality,
          PRIMTUNE_SELECTION_PARAMETER(Kind), class T, class Flag, class Part>
struct DispatchSelectIf<In, Flags, Out, Count, Predicate, Equality,
                        detail::primtune_count_with_rows<Kind, In, Flags, Out, Count, Predicate, Equality>,
                        PRIMTUNE_SELECTION_KIND(Kind), detail::primtune_selection_hub<Kind, T, Flag, Part>>
    : detail::primtune_selection_t<Kind, detail::primtune_selection_hub<Kind, T, Flag, Part>, In, Flags, Out, Count,
                                   Predicate, Equality> {
  using base = detail::primtune_selection_t<Kind, detail::primtune_selection_hub<Kind, T, Flag, Part>, In, Flags, Out,
                                            Count, Predicate, Equality>;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
