// CUB includes this in place of its own header. It sends the scans that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_scan.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/call.cuh"
#include "../../../primtune/scan.cuh"

#ifdef PRIMTUNE_TRIAL
#include "../../../primtune/trial/scan.cuh"
#endif

namespace primtune::scan {

struct inclusive_init;

using force_flag = decltype(PRIMTUNE_FORCED_INCLUSIVE);

template <class Init, force_flag Force>
using form_t = detail::if_t<detail::are_same<Init, cub::NullType>, inclusive,
                            detail::if_t<Force == PRIMTUNE_FORCED_INCLUSIVE, inclusive_init, exclusive>>;

// One number is as good as another, once the accumulator is known not to be widened by it.
template <class Init, class T> inline constexpr bool starts_as_measured = detail::are_same<Init, cub::NullType>;
template <class Value, class T>
inline constexpr bool starts_as_measured<cub::detail::InputValue<Value>, T> =
    detail::are_same<Value, T> || (detail::is_number<Value> && detail::is_number<T>);

// An inclusive scan's initial value changes only its first tile.
template <template <class...> class Tunings, class In, class Out, class Op, class Init, class Offset, class Accum,
          class Form, class T = detail::shared_element_t<In, Out>>
using exact_rows =
    detail::rows_if<starts_as_measured<Init, T>,
                    lookup<Tunings, T, detail::measured_op_t<Op, T, Accum>,
                           detail::if_t<detail::are_same<Form, exclusive>, exclusive, inclusive>, Offset>>;

template <class In, class Out, class Op, class Init, class Offset, class Accum, force_flag Force>
using call_rows = PRIMTUNE_FOLD_ROWS(scan, In, Out, Op, Init, Offset, Accum, form_t<Init, Force>);

// Those of a call that asks CUB for a stable order. Stock is then CUB's stable scan.
template <class In, class Out, class Op, class Init, class Offset, class Accum, force_flag Force>
#ifdef PRIMTUNE_REPEATABLE
using stable_rows = call_rows<In, Out, Op, Init, Offset, Accum, Force>;
#elif defined(PRIMTUNE_NATIVE)
using stable_rows = typename repeatable::fixed_order<PRIMTUNE_JOB_AND_ROWS(scan, In, Out, Op, Init, Offset, Accum,
                                                                           form_t<Init, Force>)>::type;
#else
using stable_rows = detail::rows<>;
#endif

// From CCCL 3.5, a future behind another iterator than a pointer keeps that type. Only a call that must repeat takes
// rows with one.
template <class Init> inline constexpr bool is_plain_start = true;
template <class Value, class Future>
inline constexpr bool is_plain_start<cub::detail::InputValue<Value, Future>> = detail::are_same<Future, Value*>;

template <bool Stable, class In, class Out, class Op, class Init, class Offset, class Accum, force_flag Force>
struct overload_rows {
  using type = detail::rows_if<is_plain_start<Init> || repeatable::is_required<Op, Accum>,
                               call_rows<In, Out, Op, Init, Offset, Accum, Force>>;
};
template <class In, class Out, class Op, class Init, class Offset, class Accum, force_flag Force>
struct overload_rows<true, In, Out, Op, Init, Offset, Accum, Force> {
  using type = stable_rows<In, Out, Op, Init, Offset, Accum, Force>;
};

template <class Op, class Accum, class Hub>
inline constexpr bool refuses_hub =
    repeatable::refuses<Op, Accum, Hub> &&
    (PRIMTUNE_CCCL_HAS_SELECTORS || !repeatable::is_instance<cub::detail::scan::policy_hub, Hub>);

} // namespace primtune::scan

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceScan);

#if PRIMTUNE_CCCL_HAS_SELECTORS

// These overloads are more specialised than CUB's, and exist only for calls that have a row and the default selector.
// Thrust calls dispatch_with_accum(); CUB's public API calls dispatch().
namespace detail::scan {

#define PRIMTUNE_SCAN_OVERLOAD(NAME, INIT, ACCUM, ...)                                                                 \
  template <__VA_ARGS__, class In, class Out, class Op, class Offset, class Folded = ACCUM,                            \
            class Rows =                                                                                               \
                typename ::primtune::scan::overload_rows<Stable, In, Out, Op, INIT, Offset, Folded, Force>::type,      \
            ::primtune::detail::enable_for_rows<Rows> = 0,                                                             \
            class Stock = policy_selector_from_types<In, Out, Folded, Offset, Op PRIMTUNE_SCAN_STABILITY(Stable)>,     \
            class Selector = Stock, ::primtune::repeatable::enable_for_selector<Op, Folded, Selector, Stock> = 0>      \
  CUB_RUNTIME_FUNCTION cudaError_t NAME(void* storage, size_t& bytes, In in, Out out, Op op, INIT init, Offset items,  \
                                        cudaStream_t stream, Selector = {}) {                                          \
    static_cast<void>(::primtune::repeatable::only_stock<Selector, Stock>{});                                          \
    namespace ours = ::primtune::detail;                                                                               \
    const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset count) {                               \
      return dispatch_with_accum<Folded, Force PRIMTUNE_SCAN_STABILITY(Stable)>(                                       \
          memory, size, ours::raw(in), ours::raw(out), op, init, count, stream,                                        \
          ours::selector<Stock, decltype(taken)>{});                                                                   \
    };                                                                                                                 \
    return ours::route<ours::told_t<Rows, Stock>>(through_cub, storage, bytes, items, stream, ours::raw(in),           \
                                                  ours::raw(out), op, init);                                           \
  }
#define PRIMTUNE_SCAN_FLAGS ForceInclusive Force = ForceInclusive::No, bool Stable = false
#define PRIMTUNE_SCAN_START InputValue<Init, Future>
#define PRIMTUNE_SCAN_ACCUM(FIRST) ::cuda::std::__accumulator_t<Op, it_value_t<In>, FIRST>
PRIMTUNE_SCAN_OVERLOAD(dispatch, NullType, PRIMTUNE_SCAN_ACCUM(it_value_t<In>), PRIMTUNE_SCAN_FLAGS)
PRIMTUNE_SCAN_OVERLOAD(dispatch, PRIMTUNE_SCAN_START, PRIMTUNE_SCAN_ACCUM(Init), PRIMTUNE_SCAN_FLAGS, class Init,
                       class Future)
PRIMTUNE_SCAN_OVERLOAD(dispatch_with_accum, NullType, Accum, class Accum, PRIMTUNE_SCAN_FLAGS)
PRIMTUNE_SCAN_OVERLOAD(dispatch_with_accum, PRIMTUNE_SCAN_START, Accum, class Accum, PRIMTUNE_SCAN_FLAGS, class Init,
                       class Future)
#undef PRIMTUNE_SCAN_ACCUM
#undef PRIMTUNE_SCAN_START
#undef PRIMTUNE_SCAN_FLAGS
#undef PRIMTUNE_SCAN_OVERLOAD

} // namespace detail::scan

#else

namespace detail {

template <class In, class Out, class Op, class Init, class Offset, class Accum, ::primtune::scan::force_flag Force,
          class Hub>
struct primtune_scan {
  using stock_hub = Hub;
  template <class Rows>
  using with = DispatchScan<In, Out, Op, Init, Offset, Accum,
                            PRIMTUNE_SCAN_HUB_ARGUMENTS(Force, ::primtune::detail::hub<Hub, Rows>)>;
};

template <class In, class Out, class Op, class Init, class Offset, class Accum, ::primtune::scan::force_flag Force,
          class Hub>
using primtune_scan_t = ::primtune::detail::redirect_t<
    ::primtune::scan::call_rows<In, Out, Op, Init, Offset, Accum, Force>,
    DispatchScan<In, Out, Op, Init, Offset, Accum, PRIMTUNE_SCAN_HUB_ARGUMENTS(Force, ::primtune::detail::hub<Hub>)>,
    primtune_scan<::primtune::detail::raw_t<In>, ::primtune::detail::raw_t<Out>, Op, Init, Offset, Accum, Force, Hub>,
    ::primtune::detail::parameters<::primtune::detail::types<In, Out, Op, Init>, Offset>>;

} // namespace detail

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <class In, class Out, class Op, class Init, class Offset, class Accum, ::primtune::scan::force_flag Force,
          class... Hub>
struct DispatchScan<In, Out, Op, Init, Offset, Accum,
                    PRIMTUNE_SCAN_HUB_ARGUMENTS(Force, detail::scan::policy_hub<Hub...>)>
    : detail::primtune_scan_t<In, Out, Op, Init, Offset, Accum, Force, detail::scan::policy_hub<Hub...>> {
  using base = detail::primtune_scan_t<In, Out, Op, Init, Offset, Accum, Force, detail::scan::policy_hub<Hub...>>;
  using base::base;
};

#endif

#ifdef PRIMTUNE_REPEATABLE
// The hubs that are not routed above.
#define PRIMTUNE_REFUSE(OFFSET)                                                                                        \
  template <class In, class Out, class Op, class Init, class Accum, ::primtune::scan::force_flag Force, class Hub>     \
  struct DispatchScan<In, Out, Op, Init,                                                                               \
                      ::cuda::std::enable_if_t<::primtune::scan::refuses_hub<Op, Accum, Hub>, OFFSET>, Accum,          \
                      PRIMTUNE_SCAN_HUB_ARGUMENTS(Force, Hub)> : ::primtune::repeatable::refused_dispatch<Hub> {};
PRIMTUNE_FOR_EACH_COUNT(PRIMTUNE_REFUSE)
#undef PRIMTUNE_REFUSE
#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
