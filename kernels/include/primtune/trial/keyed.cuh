// How the calls that fold the values of each run are tried: reduce-by-key, encode, and Thrust's reduce_by_key.
#pragma once

#include "trial.cuh"

namespace primtune::trial {

// The file of each of the three specialises it.
template <own::Api Through> struct keyed_dispatch;

template <own::Api Through, class Key, class Keys, class Unique, class Values, class Totals, class Count,
          class Equality, class Op, class Offset, class Accum>
struct operation<own::keyed_call<Through, Key, Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum>> {
  // Such a call has the native kernel of an encode, whatever its API.
  static constexpr bool counts_items =
      detail::is_constant_iterator<Values> && detail::is_integer<Accum> && detail::is_sum<Op, Accum>;

  static constexpr const char* stem = counts_items ? "encode" : "reduce_by_key";
  static constexpr int first_width = own::bytes_of<Key>;
  static constexpr int second_width = own::bytes_of<Accum>;
  static constexpr bool rounds = trial::numbers_of<Accum>() != Numbers::exact;
  static constexpr bool takes_policies = Through != own::thrusts_api;

  using Total = scratch_t<Totals, Accum>;
  using Runs = scratch_t<Count, i64>;
  using outputs = detail::types<Key, Total, count_of<Runs>>;
  using job = PRIMTUNE_JOB(reduce_by_key, Keys, Key*, Values, Total*, Runs*, Equality, Op, Offset, Accum, Key);

  template <class Function>
  static cudaError_t with_scratch(Function function, void* const* scratch, Keys keys, Unique /*unique*/, Values values,
                                  Totals /*totals*/, Count /*count*/, Equality equality, Op op) {
    return function(keys, static_cast<Key*>(scratch[0]), values, static_cast<Total*>(scratch[1]),
                    static_cast<Runs*>(scratch[2]), equality, op);
  }

  template <class Stock, class Rows, class... Arguments>
  static cudaError_t through_cub(void* storage, size_t& bytes, Offset items, cudaStream_t stream,
                                 Arguments... arguments) {
    return keyed_dispatch<Through>::template run<Stock, Rows, Accum>(storage, bytes, items, stream, arguments...);
  }
};

} // namespace primtune::trial
