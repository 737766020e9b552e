// Redirects the calls of the primitives that may have size classes.
#pragma once

#include "arguments.cuh"
#include "hub.cuh"

namespace primtune::detail {

// Runs a call by its rows. `through_cub` is CUB's dispatch, given rows, the storage and an item count; the arguments
// are the call's others. Size classes specialise it.
template <class Rows> struct route {
  template <class Cub, class Offset, class... Arguments>
  CUB_RUNTIME_FUNCTION static cudaError_t run(Cub through_cub, void* storage, size_t& bytes, Offset items,
                                              cudaStream_t /*stream*/, Arguments... /*arguments*/) {
    return through_cub(Rows{}, storage, bytes, items);
  }
};

// A stock Dispatch* class whose Dispatch() goes by the rows. Tuned::with<Rows> is CUB's class for those.
template <class Stock, class Tuned, class Rows, class Offset, class... Arguments> struct redirect : Stock {
  using Stock::Dispatch;
  using Stock::Stock;

  CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* storage, size_t& bytes, Arguments... arguments, Offset items,
                                                   cudaStream_t stream) {
    const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset count) {
      return Tuned::template with<decltype(taken)>::Dispatch(memory, size, raw(arguments)..., count, stream);
    };
    return route<Rows>::run(through_cub, storage, bytes, items, stream, raw(arguments)...);
  }
};

template <class Rows, class Stock, class Tuned, class Offset, class... Arguments>
using dispatch_t = if_t<has_rows<Rows>, redirect<Stock, Tuned, Rows, Offset, Arguments...>, Stock>;

// For a Dispatch* class whose parameters are all types, with the hub last.
template <template <class...> class Dispatch, class Hub, class... Parameters> struct tuned_dispatch {
  template <class Rows> using with = Dispatch<Parameters..., hub<Hub, Rows>>;
};

// Reduce-by-key's and encode's take the same ones.
template <template <class...> class Dispatch, class Hub, class Rows, class Keys, class Unique, class Values,
          class Totals, class Count, class Equality, class Op, class Offset, class Accum>
using keyed_dispatch_t =
    dispatch_t<Rows, Dispatch<Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum, hub<Hub>>,
               tuned_dispatch<Dispatch, Hub, raw_t<Keys>, raw_t<Unique>, raw_t<Values>, raw_t<Totals>, raw_t<Count>,
                              Equality, Op, Offset, Accum>,
               Offset, Keys, Unique, Values, Totals, Count, Equality, Op>;

} // namespace primtune::detail

// The rows for a key in a primitive's data header, with PRIMTUNE_NATIVE behind any size classes that it has.
#ifdef PRIMTUNE_NATIVE
#include "native_calls.cuh"
#define PRIMTUNE_ROWS(PRIMITIVE, ...)                                                                                  \
  detail::classed_t<native::PRIMITIVE::job, PRIMITIVE::lookup<native::PRIMITIVE::tunings, __VA_ARGS__>,                \
                    PRIMITIVE::rows<__VA_ARGS__>>
#else
#define PRIMTUNE_ROWS(PRIMITIVE, ...) PRIMITIVE::rows<__VA_ARGS__>
#endif
