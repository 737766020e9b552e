// CUB includes this in place of its own header. It sends the reductions that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_reduce_by_key.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/call.cuh"
#include "../../../primtune/reduce_by_key.cuh"

#ifdef PRIMTUNE_TRIAL
#include "../../../primtune/trial/reduce_by_key.cuh"
#endif

namespace primtune::reduce_by_key {

template <template <class...> class Tunings, class Keys, class Unique, class Values, class Totals, class Count,
          class Equality, class Op, class Offset, class Accum>
using exact_rows =
    detail::rows_if<detail::counts_equal_runs<Count, Equality, detail::element_t<Keys>>,
                    lookup<Tunings, detail::keys_argument_t<Keys, Unique>, detail::values_argument_t<Values, Totals>,
                           detail::measured_op_t<Op, detail::element_t<Totals>, Accum>, Offset>>;

template <class Keys, class Unique, class Values, class Totals, class Count, class Equality, class Op, class Offset,
          class Accum>
using call_rows = PRIMTUNE_FOLD_ROWS(reduce_by_key, Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum);

// Encode reduces a constant with a hub of its own.
template <class Values, class Op, class Accum, class Hub>
inline constexpr bool refuses_hub =
    repeatable::refuses<Op, Accum, Hub> && !detail::is_constant_iterator<Values> &&
    (PRIMTUNE_CCCL_HAS_SELECTORS || !repeatable::is_instance<cub::detail::reduce_by_key::policy_hub, Hub>);

} // namespace primtune::reduce_by_key

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceReduce);

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::reduce_by_key {

// More specialised than CUB's overload, and exists only for calls that have a row and the default selector.
template <class Keys, class Unique, class Values, class Totals, class Count, class Op, class Offset,
          class Accum = ::cuda::std::__accumulator_t<Op, it_value_t<Values>>,
          class Rows = ::primtune::reduce_by_key::call_rows<Keys, Unique, Values, Totals, Count,
                                                            ::cuda::std::equal_to<>, Op, Offset, Accum>,
          ::primtune::detail::enable_for_rows<Rows> = 0,
          class Stock = policy_selector_from_types<Op, Accum, ::primtune::detail::unique_key_t<Keys, Unique>>,
          class Selector = Stock, ::primtune::repeatable::enable_for_selector<Op, Accum, Selector, Stock> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, Keys keys, Unique unique, Values values,
                                          Totals totals, Count count, ::cuda::std::equal_to<> equality, Op op,
                                          Offset items, cudaStream_t stream, Selector /*stock*/ = {}) {
  static_cast<void>(::primtune::repeatable::only_stock<Selector, Stock>{});
  namespace ours = ::primtune::detail;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset some) {
    return dispatch(memory, size, ours::raw(keys), ours::raw(unique), ours::raw(values), ours::raw(totals),
                    ours::raw(count), equality, op, some, stream, ours::selector<Stock, decltype(taken)>{});
  };
  return ours::route<ours::told_t<Rows, Stock>>(through_cub, storage, bytes, items, stream, ours::raw(keys),
                                                ours::raw(unique), ours::raw(values), ours::raw(totals),
                                                ours::raw(count), equality, op);
}

} // namespace detail::reduce_by_key

#else

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <class Keys, class Unique, class Values, class Totals, class Count, class Equality, class Op, class Offset,
          class Accum, class... Hub>
struct DispatchReduceByKey<Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum,
                           detail::reduce_by_key::policy_hub<Hub...>>
    : ::primtune::detail::keyed_dispatch_t<
          DispatchReduceByKey, detail::reduce_by_key::policy_hub<Hub...>,
          ::primtune::reduce_by_key::call_rows<Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum>, Keys,
          Unique, Values, Totals, Count, Equality, Op, Offset, Accum> {
  using base = ::primtune::detail::keyed_dispatch_t<
      CUB_NS_QUALIFIER::DispatchReduceByKey, detail::reduce_by_key::policy_hub<Hub...>,
      ::primtune::reduce_by_key::call_rows<Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum>, Keys,
      Unique, Values, Totals, Count, Equality, Op, Offset, Accum>;
  using base::base;
};

#endif

#ifdef PRIMTUNE_REPEATABLE
// The hubs that are not routed above.
#define PRIMTUNE_REFUSE(OFFSET)                                                                                        \
  template <class Keys, class Unique, class Values, class Totals, class Count, class Equality, class Op, class Accum,  \
            class Hub>                                                                                                 \
  struct DispatchReduceByKey<                                                                                          \
      Keys, Unique, Values, Totals, Count, Equality, Op,                                                               \
      ::cuda::std::enable_if_t<::primtune::reduce_by_key::refuses_hub<Values, Op, Accum, Hub>, OFFSET>, Accum, Hub>    \
      : ::primtune::repeatable::refused_dispatch<Hub> {};
PRIMTUNE_FOR_EACH_COUNT(PRIMTUNE_REFUSE)
#undef PRIMTUNE_REFUSE
#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
