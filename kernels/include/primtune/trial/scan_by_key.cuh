// How a scan by key is tried.
#pragma once

#include "../own/scan_by_key.cuh"
#include "trial.cuh"

namespace primtune::trial {

template <class Keys, class In, class Out, class Equality, class Op, class Init, class Offset, class Accum>
struct operation<own::scan_by_key_call<Keys, In, Out, Equality, Op, Init, Offset, Accum>> {
  static constexpr const char* stem = "scan_by_key";
  static constexpr int first_width = own::bytes_of<detail::value_t<Keys>>;
  static constexpr int second_width = own::bytes_of<Accum>;
  static constexpr bool rounds = trial::numbers_of<Accum>() != Numbers::exact;
  static constexpr bool takes_policies = true;

  using Total = scratch_t<Out, Accum>;
  using outputs = detail::types<Total>;
  using job = PRIMTUNE_JOB(scan_by_key, Keys, In, Total*, Equality, Op, Init, Offset, Accum);

  template <class Function>
  static cudaError_t with_scratch(Function function, void* const* scratch, Keys keys, In in, Out /*out*/,
                                  Equality equality, Op op, Init init) {
    return function(keys, in, static_cast<Total*>(scratch[0]), equality, op, init);
  }

  template <class Stock, class Rows, class To>
  static cudaError_t through_cub(void* storage, size_t& bytes, Offset items, cudaStream_t stream, Keys keys, In in,
                                 To out, Equality equality, Op op, Init init) {
#if PRIMTUNE_CCCL_HAS_SELECTORS
    return cub::detail::scan_by_key::dispatch<PRIMTUNE_SCAN_BY_KEY_ARGUMENTS(
        Accum, Keys, In, To, Equality, Op, Init, Offset)>(storage, bytes, keys, in, out, equality, op, init, items,
                                                          stream, detail::selector<Stock, Rows>{});
#else
    using Dispatch = typename Stock::template on<Rows, Keys, In, To, Equality, Op, Init, Offset, Accum>::type;
    return Dispatch::Dispatch(storage, bytes, keys, in, out, equality, op, init, items, stream);
#endif
  }
};

} // namespace primtune::trial
