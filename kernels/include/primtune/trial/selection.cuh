// How a selection or a unique is tried. One that is in place reads its real items and writes to scratch, like any
// other.
#pragma once

#include "../own/selection.cuh"
#include "trial.cuh"

namespace primtune::trial {

template <own::Api Through, class In, class Flags, class Out, class Count, class Predicate, class Equality>
struct operation<own::selection_call<Through, In, Flags, Out, Count, Predicate, Equality>> {
  using Call = own::selection_call<Through, In, Flags, Out, Count, Predicate, Equality>;
  static constexpr int item_width = own::bytes_of<typename Call::Item>;

  static constexpr const char* stem = Call::has_flags ? "flagged" : (Call::has_predicate ? "select" : "unique");
  static constexpr int first_width = Call::has_flags ? own::bytes_of<typename Call::Flag> : item_width;
  static constexpr int second_width = Call::has_flags ? item_width : 0;
  static constexpr bool rounds = false;
  // Scratch cannot show whether a policy is safe in place.
  static constexpr bool takes_policies = Through == own::select_api;

  using Kept = scratch_t<Out, typename Call::Item>;
  using Number = scratch_t<Count, i64>;
  using outputs = detail::types<Kept, count_of<Number>>;
  using job = typename own::selection_call<Through, In, Flags, Kept*, Number*, Predicate, Equality>::job;

  template <class Function, class FlagsOrNone>
  static cudaError_t with_scratch(Function function, void* const* scratch, In in, FlagsOrNone flags, Out /*out*/,
                                  Count /*count*/, Predicate predicate, Equality equality) {
    return function(in, flags, static_cast<Kept*>(scratch[0]), static_cast<Number*>(scratch[1]), predicate, equality);
  }

  template <class Stock, class Rows, class... Arguments>
  static cudaError_t through_cub(void* storage, size_t& bytes, i64 items, cudaStream_t stream, Arguments... arguments) {
    return Stock::template run<Rows>(storage, bytes, items, stream, arguments...);
  }
};

} // namespace primtune::trial
