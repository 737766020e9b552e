// Sends the calls of CUB's Dispatch* classes through route().
#pragma once

#include "hub.cuh"
#include "route.cuh"

namespace primtune::detail {

// A trial build specialises this. It needs CUB's default selector, or what has its default hub, to call CUB itself.
template <class Rows, class Stock> struct told {
  using type = Rows;
};
template <class Rows, class Stock> using told_t = typename told<Rows, Stock>::type;

// The parameters of a Dispatch() after the storage and its size. The stream comes between `After` and `Last`.
// They must be exactly CUB's, or its own function may fit better.
template <class Before, class Offset, class After = types<>, class Last = types<>> struct parameters;

// A stock Dispatch* class whose Dispatch() goes by the rows. Tuned::with<Rows> is CUB's class for those.
template <class Stock, class Tuned, class Rows, class Parameters> struct redirect;

template <class Stock, class Tuned, class Rows, class... Before, class Offset, class... After, class... Last>
struct redirect<Stock, Tuned, Rows, parameters<types<Before...>, Offset, types<After...>, types<Last...>>> : Stock {
  using Stock::Dispatch;
  using Stock::Stock;

  CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* storage, size_t& bytes, Before... before, Offset items,
                                                   After... after, cudaStream_t stream, Last... last) {
    const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset count) {
      return Tuned::template with<decltype(taken)>::Dispatch(memory, size, detail::raw(before)..., count,
                                                             detail::raw(after)..., stream, last...);
    };
    return detail::route<told_t<Rows, Tuned>>(through_cub, storage, bytes, items, stream, detail::raw(before)...,
                                              detail::raw(after)...);
  }
};

template <class Rows, class Stock, class Tuned, class Parameters>
using redirect_t = if_t<has_rows<Rows>, redirect<Stock, Tuned, Rows, Parameters>, Stock>;

// For a Dispatch* class whose parameters are all types, with the hub last.
template <template <class...> class Dispatch, class Hub, class... Parameters> struct tuned_dispatch {
  template <class Rows, class... Types> struct on {
    using type = Dispatch<Types..., hub<Hub, Rows>>;
  };
  template <class Rows> using with = typename on<Rows, Parameters...>::type;
};

// Reduce-by-key's and encode's take the same ones.
template <template <class...> class Dispatch, class Hub, class Rows, class Keys, class Unique, class Values,
          class Totals, class Count, class Equality, class Op, class Offset, class Accum>
using keyed_dispatch_t =
    redirect_t<Rows, Dispatch<Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum, hub<Hub>>,
               tuned_dispatch<Dispatch, Hub, raw_t<Keys>, raw_t<Unique>, raw_t<Values>, raw_t<Totals>, raw_t<Count>,
                              Equality, Op, Offset, Accum>,
               parameters<types<Keys, Unique, Values, Totals, Count, Equality, Op>, Offset>>;

} // namespace primtune::detail
