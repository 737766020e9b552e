// CUB's dispatch for a reduce-by-key that is tried.
#pragma once

#include "keyed.cuh"

namespace primtune::trial {

template <> struct keyed_dispatch<own::reduce_by_key_api> {
  template <class Stock, class Rows, class Accum, class Offset, class... Arguments>
  static cudaError_t run(void* storage, size_t& bytes, Offset items, cudaStream_t stream, Arguments... arguments) {
#if PRIMTUNE_CCCL_HAS_SELECTORS
    return cub::detail::reduce_by_key::dispatch(storage, bytes, arguments..., items, stream,
                                                detail::selector<Stock, Rows>{});
#else
    return Stock::template on<Rows, Arguments..., Offset, Accum>::type::Dispatch(storage, bytes, arguments..., items,
                                                                                 stream);
#endif
  }
};

} // namespace primtune::trial
