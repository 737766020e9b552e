// CUB includes this in place of its own header. It sends the scans by key that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_scan_by_key.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/call.cuh"
#include "../../../primtune/scan_by_key.cuh"

#ifdef PRIMTUNE_TRIAL
#include "../../../primtune/trial/scan_by_key.cuh"
#elif PRIMTUNE_HAS_OWN_ROWS
#include "../../../primtune/own/scan_by_key.cuh"
#endif

namespace primtune::scan_by_key {

template <class Init, class Value>
using form_t = detail::if_t<detail::are_same<Init, cub::NullType>, inclusive,
                            detail::if_t<detail::are_same<Init, Value>, exclusive, detail::unmeasured>>;

template <template <class...> class Tunings, class Keys, class In, class Out, class Equality, class Op, class Init,
          class Offset, class Accum, class Value = detail::element_t<Out>>
using exact_rows = detail::rows_if<detail::are_same<Equality, ::cuda::std::equal_to<>> &&
                                       detail::are_same<Accum, detail::accumulator_t<Value, Op>>,
                                   lookup<Tunings, detail::element_t<Keys>, detail::values_argument_t<In, Out>, Value,
                                          Op, form_t<Init, Value>, Offset>>;

template <class Keys, class In, class Out, class Equality, class Op, class Init, class Offset, class Accum>
using call_rows = PRIMTUNE_FOLD_ROWS(scan_by_key, Keys, In, Out, Equality, Op, Init, Offset, Accum);

// The one that CUB's dispatch function is given, or else the one that it works out.
template <class Given, class Unset, class In, class Op, class Init, class Value = detail::value_t<In>>
using accumulator_of = detail::given_or_t<
    Given, Unset,
    ::cuda::std::__accumulator_t<Op, Value, detail::if_t<detail::are_same<Init, cub::NullType>, Value, Init>>>;

template <class Op, class Accum, class Hub>
inline constexpr bool refuses_hub =
    repeatable::refuses<Op, Accum, Hub> && ((PRIMTUNE_CCCL_HAS_SELECTORS && !PRIMTUNE_THRUST_SCANS_BY_KEY_APART) ||
                                            !repeatable::is_instance<cub::detail::scan_by_key::policy_hub, Hub>);

} // namespace primtune::scan_by_key

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceScan);

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::scan_by_key {

// These overloads exist only for calls that have a row and the default selector. Each names its type of count, which
// makes it more specialised than CUB's.
#define PRIMTUNE_SCAN_BY_KEY_OVERLOAD(OFFSET)                                                                          \
  template <PRIMTUNE_SCAN_BY_KEY_PARAMETERS(Keys, In, Out, Equality, Op, Init, Given, Accum),                          \
            class Rows = ::primtune::scan_by_key::call_rows<Keys, In, Out, Equality, Op, Init, OFFSET, Accum>,         \
            ::primtune::detail::enable_for_rows<Rows> = 0,                                                             \
            class Stock = policy_selector_from_types<it_value_t<Keys>, Accum, it_value_t<In>, Op>,                     \
            class Selector = Stock, ::primtune::repeatable::enable_for_selector<Op, Accum, Selector, Stock> = 0>       \
  CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, Keys keys, In in, Out out,                   \
                                            Equality equality, Op op, Init init, OFFSET items, cudaStream_t stream,    \
                                            Selector = {}) {                                                           \
    static_cast<void>(::primtune::repeatable::only_stock<Selector, Stock>{});                                          \
    namespace ours = ::primtune::detail;                                                                               \
    const auto through_cub = [&](auto taken, void* memory, size_t& size, OFFSET count) {                               \
      return scan_by_key::dispatch<PRIMTUNE_SCAN_BY_KEY_ARGUMENTS(Accum, ours::raw_t<Keys>, ours::raw_t<In>,           \
                                                                  ours::raw_t<Out>, Equality, Op, Init, OFFSET)>(      \
          memory, size, ours::raw(keys), ours::raw(in), ours::raw(out), equality, op, init, count, stream,             \
          ours::selector<Stock, decltype(taken)>{});                                                                   \
    };                                                                                                                 \
    return ours::route<ours::told_t<Rows, Stock>>(through_cub, storage, bytes, items, stream, ours::raw(keys),         \
                                                  ours::raw(in), ours::raw(out), equality, op, init);                  \
  }
PRIMTUNE_SCAN_BY_KEY_OVERLOAD(unsigned)
PRIMTUNE_SCAN_BY_KEY_OVERLOAD(unsigned long)
PRIMTUNE_SCAN_BY_KEY_OVERLOAD(unsigned long long)
#undef PRIMTUNE_SCAN_BY_KEY_OVERLOAD

} // namespace detail::scan_by_key

#if PRIMTUNE_THRUST_SCANS_BY_KEY_APART && defined(PRIMTUNE_NATIVE)

namespace detail {

// A Dispatch* class that calls the overloads above. Its function has exactly the parameters of CUB's, and so hides it.
template <class Stock, class Source, class Offset, class Accum, class... Arguments>
struct primtune_by_function : Stock {
  using Stock::Dispatch;
  using Stock::Stock;

  CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* storage, size_t& bytes, Arguments... arguments, Offset items,
                                                   cudaStream_t stream, Source /*source*/ = {},
                                                   CUB_DETAIL_DEFAULT_KERNEL_LAUNCHER_FACTORY /*launcher*/ = {}) {
    return scan_by_key::dispatch<Arguments..., Offset, Accum>(storage, bytes, arguments..., items, stream);
  }
};

template <class Hub, class Source, class Keys, class In, class Out, class Equality, class Op, class Init, class Offset,
          class Accum,
          class Stock =
              DispatchScanByKey<Keys, In, Out, Equality, Op, Init, Offset, Accum, ::primtune::detail::hub<Hub>,
                                scan_by_key::policy_selector_from_hub<Hub>, Source>>
using primtune_scan_by_key_t = ::primtune::detail::if_t<
    ::primtune::detail::has_rows<::primtune::scan_by_key::call_rows<Keys, In, Out, Equality, Op, Init, Offset, Accum>>,
    primtune_by_function<Stock, Source, Offset, Accum, Keys, In, Out, Equality, Op, Init>, Stock>;

} // namespace detail

// Matches only CUB's defaults: a caller that passes its own keeps them.
template <class Keys, class In, class Out, class Equality, class Op, class Init, class Offset, class Accum,
          class... Hub, class... Source>
struct DispatchScanByKey<Keys, In, Out, Equality, Op, Init, Offset, Accum, detail::scan_by_key::policy_hub<Hub...>,
                         detail::scan_by_key::policy_selector_from_hub<detail::scan_by_key::policy_hub<Hub...>>,
                         detail::scan_by_key::DeviceScanByKeyKernelSource<Source...>>
    : detail::primtune_scan_by_key_t<detail::scan_by_key::policy_hub<Hub...>,
                                     detail::scan_by_key::DeviceScanByKeyKernelSource<Source...>, Keys, In, Out,
                                     Equality, Op, Init, Offset, Accum> {
  using base = detail::primtune_scan_by_key_t<detail::scan_by_key::policy_hub<Hub...>,
                                              detail::scan_by_key::DeviceScanByKeyKernelSource<Source...>, Keys, In,
                                              Out, Equality, Op, Init, Offset, Accum>;
  using base::base;
};

#endif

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

#ifdef PRIMTUNE_REPEATABLE
// The hubs that are not routed above.
#define PRIMTUNE_REFUSE(OFFSET)                                                                                        \
  template <class Keys, class In, class Out, class Equality, class Op, class Init, class Accum, class Hub>             \
  struct PRIMTUNE_SCAN_BY_KEY_DISPATCH<                                                                                \
      Keys, In, Out, Equality, Op, Init,                                                                               \
      ::cuda::std::enable_if_t<::primtune::scan_by_key::refuses_hub<Op, Accum, Hub>, OFFSET>, Accum, Hub>              \
      : ::primtune::repeatable::refused_dispatch<Hub> {};
PRIMTUNE_FOR_EACH_COUNT(PRIMTUNE_REFUSE)
#undef PRIMTUNE_REFUSE
#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
