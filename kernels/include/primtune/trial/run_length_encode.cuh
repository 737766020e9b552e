// How an encode and a search for non-trivial runs are tried.
#pragma once

#include "keyed.cuh"

namespace primtune::trial {

template <> struct keyed_dispatch<own::encode_api> {
  template <class Stock, class Rows, class Accum, class Offset, class... Arguments>
  static cudaError_t run(void* storage, size_t& bytes, Offset items, cudaStream_t stream, Arguments... arguments) {
#if PRIMTUNE_CCCL_HAS_SELECTORS
    return cub::detail::reduce_by_key::dispatch_streaming(storage, bytes, arguments..., items, stream,
                                                          detail::selector<Stock, Rows>{});
#else
    return Stock::template on<Rows, Arguments..., Offset, Accum>::type::Dispatch(storage, bytes, arguments..., items,
                                                                                 stream);
#endif
  }
};

template <class Keys, class Starts, class Lengths, class Count, class Equality, class Offset>
struct operation<own::runs_call<Keys, Starts, Lengths, Count, Equality, Offset>> {
  using Length = cub::detail::non_void_value_t<Lengths, Offset>;

  static constexpr const char* stem = "non_trivial_runs";
  static constexpr int first_width = own::bytes_of<detail::value_t<Keys>>;
  static constexpr int second_width = detail::is_integer<Length> ? sizeof(Length) : 0;
  static constexpr bool rounds = false;
  static constexpr bool takes_policies = true;

  using Start = scratch_t<Starts, Offset>;
  using Runs = scratch_t<Count, Offset>;
  using outputs = detail::types<Start, Length, count_of<Runs>>;
  using job = PRIMTUNE_JOB(non_trivial_runs, Keys, Start*, Length*, Runs*, Equality, Offset);

  template <class Function>
  static cudaError_t with_scratch(Function function, void* const* scratch, Keys keys, Starts /*starts*/,
                                  Lengths /*lengths*/, Count /*count*/, Equality equality) {
    return function(keys, static_cast<Start*>(scratch[0]), static_cast<Length*>(scratch[1]),
                    static_cast<Runs*>(scratch[2]), equality);
  }

  template <class Stock, class Rows, class... Arguments>
  static cudaError_t through_cub(void* storage, size_t& bytes, Offset items, cudaStream_t stream,
                                 Arguments... arguments) {
#if PRIMTUNE_CCCL_HAS_SELECTORS
    return cub::detail::rle::dispatch(storage, bytes, arguments..., items, stream, detail::selector<Stock, Rows>{});
#else
    return Stock::template on<Rows, Arguments..., Offset>::type::Dispatch(storage, bytes, arguments..., items, stream);
#endif
  }
};

} // namespace primtune::trial
