// How a scan is tried.
#pragma once

#include "trial.cuh"

namespace primtune::trial {

template <class In, class Out, class Op, class Init, class Offset, class Accum, class Form>
struct operation<own::scan_call<In, Out, Op, Init, Offset, Accum, Form>> {
  static constexpr const char* stem = "scan";
  static constexpr int first_width = own::bytes_of<Accum>;
  static constexpr int second_width = 0;
  static constexpr bool rounds = trial::numbers_of<Accum>() != Numbers::exact;
  static constexpr bool takes_policies = true;

  using Total = scratch_t<Out, Accum>;
  using outputs = detail::types<Total>;
  using job = PRIMTUNE_JOB(scan, In, Total*, Op, Init, Offset, Accum, Form);

  template <class Function>
  static cudaError_t with_scratch(Function function, void* const* scratch, In in, Out /*out*/, Op op, Init init) {
    return function(in, static_cast<Total*>(scratch[0]), op, init);
  }

  template <class Stock, class Rows, class To>
  static cudaError_t through_cub(void* storage, size_t& bytes, Offset items, cudaStream_t stream, In in, To out, Op op,
                                 Init init) {
    constexpr auto forced = PRIMTUNE_FORCED_INCLUSIVE;
    constexpr auto force = detail::are_same<Form, inclusive> || detail::are_same<Form, exclusive>
                               ? static_cast<decltype(forced)>(!static_cast<bool>(forced))
                               : forced;
#if PRIMTUNE_CCCL_HAS_SELECTORS
    return cub::detail::scan::dispatch_with_accum<Accum, force>(storage, bytes, in, out, op, init, items, stream,
                                                                detail::selector<Stock, Rows>{});
#else
    using Hub = detail::hub<typename Stock::stock_hub, Rows>;
    return cub::DispatchScan<In, To, Op, Init, Offset, Accum, PRIMTUNE_SCAN_HUB_ARGUMENTS(force, Hub)>::Dispatch(
        storage, bytes, in, out, op, init, items, stream);
#endif
  }
};

} // namespace primtune::trial
