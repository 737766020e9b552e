// Redirects the Dispatch* classes of the primitives that have no size classes.
#pragma once

#include "arguments.cuh"

namespace primtune::detail {

// A stock class whose Dispatch() is Tuned's. The parameters must be exactly CUB's, or its own function may fit better.
template <class Stock, class Tuned, class... Parameters> struct handover : Stock {
  using Stock::Dispatch;
  using Stock::Stock;

  CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* storage, size_t& bytes, Parameters... arguments) {
    return Tuned::Dispatch(storage, bytes, raw(arguments)...);
  }
};

template <class Rows, class Stock, class Tuned, class... Parameters>
using handover_t = if_t<has_rows<Rows>, handover<Stock, Tuned, Parameters...>, Stock>;

} // namespace primtune::detail
