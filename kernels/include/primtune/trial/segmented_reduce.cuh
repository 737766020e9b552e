// How a segmented reduction is tried.
#pragma once

#include "../own/segmented_reduce.cuh"
#include "trial.cuh"

namespace primtune::trial {

template <class In, class Out, class Begins, class Ends, class Index, class Op, class Init, class Accum>
struct operation<own::segmented_reduce_call<In, Out, Begins, Ends, Index, Op, Init, Accum>> {
  static constexpr const char* stem = "segmented_reduce";
  static constexpr int first_width = own::segmented_reduce_call<In, Out, Begins, Ends, Index, Op, Init, Accum>::width;
  static constexpr int second_width = 0;
  static constexpr bool rounds = trial::numbers_of<Accum>() != Numbers::exact;
  static constexpr bool takes_policies = true;

  using Total = scratch_t<Out, Accum>;
  using outputs = detail::types<Total>;
  using job = PRIMTUNE_JOB(segmented_reduce, In, Total*, Begins, Ends, Index, Op, Init, Accum);

  template <class Function>
  static cudaError_t with_scratch(Function function, void* const* scratch, In in, Out /*out*/, Begins begins, Ends ends,
                                  Op op, Init init) {
    return function(in, static_cast<Total*>(scratch[0]), begins, ends, op, init);
  }

  template <class Stock, class Rows, class To>
  static cudaError_t through_cub(void* storage, size_t& bytes, detail::segment_count segments, cudaStream_t stream,
                                 In in, To out, Begins begins, Ends ends, Op op, Init init) {
#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS
    // The public API does not know the longest segment either.
    return cub::detail::segmented_reduce::dispatch<Accum, Index>(storage, bytes, in, out, segments, begins, ends, op,
                                                                 init, PRIMTUNE_LONGEST_SEGMENT(size_t{0}) stream,
                                                                 detail::selector<Stock, Rows>{});
#else
    return Stock::template with<Rows, To>::Dispatch(storage, bytes, in, out, segments, begins, ends, op, init, stream);
#endif
  }
};

} // namespace primtune::trial
