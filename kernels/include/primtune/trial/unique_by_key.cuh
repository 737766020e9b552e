// How a unique by key is tried.
#pragma once

#include "../own/unique_by_key.cuh"
#include "trial.cuh"

namespace primtune::trial {

template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset>
struct operation<own::unique_by_key_call<Keys, Values, Unique, Kept, Count, Equality, Offset>> {
  static constexpr const char* stem = "unique_by_key";
  static constexpr int first_width = own::bytes_of<detail::value_t<Keys>>;
  static constexpr int second_width = own::bytes_of<detail::value_t<Values>>;
  static constexpr bool rounds = false;
  static constexpr bool takes_policies = true;

  using Key = scratch_t<Unique, detail::value_t<Keys>>;
  using Value = scratch_t<Kept, detail::value_t<Values>>;
  using Runs = scratch_t<Count, i64>;
  using outputs = detail::types<Key, Value, count_of<Runs>>;
  using job = PRIMTUNE_JOB(unique_by_key, Keys, Values, Key*, Value*, Runs*, Equality, Offset);

  template <class Function>
  static cudaError_t with_scratch(Function function, void* const* scratch, Keys keys, Values values, Unique /*unique*/,
                                  Kept /*kept*/, Count /*count*/, Equality equality) {
    return function(keys, values, static_cast<Key*>(scratch[0]), static_cast<Value*>(scratch[1]),
                    static_cast<Runs*>(scratch[2]), equality);
  }

  template <class Stock, class Rows, class... Arguments>
  static cudaError_t through_cub(void* storage, size_t& bytes, Offset items, cudaStream_t stream,
                                 Arguments... arguments) {
#if PRIMTUNE_CCCL_HAS_SELECTORS
    return cub::detail::unique_by_key::dispatch(storage, bytes, arguments..., items, stream,
                                                detail::selector<Stock, Rows>{});
#else
    return Stock::template on<Rows, Arguments..., Offset>::type::Dispatch(storage, bytes, arguments..., items, stream);
#endif
  }
};

} // namespace primtune::trial
