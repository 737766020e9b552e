// With PRIMTUNE_REPEATABLE, refuses the calls that bring a policy for CUB's kernel, which the adapters would pass by.
#pragma once

#include "../detail/hub.cuh"
#include "../detail/selector.cuh"

#ifdef PRIMTUNE_REPEATABLE
#include "exact.cuh"
#endif

namespace primtune::repeatable {

#ifdef PRIMTUNE_REPEATABLE
template <class Op, class Accum> inline constexpr bool is_required = !is_exact<Op, Accum>;
#else
template <class Op, class Accum> inline constexpr bool is_required = false;
#endif

// `Type` also tells the refused calls apart, so that the compiler names each.
template <bool IsRefused, class Type> struct unless_refused {
  static_assert(!IsRefused,
                "primtune: PRIMTUNE_REPEATABLE cannot serve a call that has a policy hub or selector of its "
                "own, or that uses a Dispatch class on CCCL 3.4 or later: CUB's kernel would run, and it "
                "does not repeat. Call cub::DeviceScan or cub::DeviceReduce without one, or make the call "
                "in a file without the macro.");
  using type = Type;
};

// Rows for explicit use.
template <class Op, class T, class Rows>
using explicit_t = typename unless_refused<is_required<Op, detail::accumulator_t<T, Op>>, Rows>::type;

// The adapters reach CUB's kernels with these.
template <class Policies> inline constexpr bool is_the_adapters = false;
template <class Stock, class Rows> inline constexpr bool is_the_adapters<detail::hub<Stock, Rows>> = true;
#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Stock, class Rows> inline constexpr bool is_the_adapters<detail::selector<Stock, Rows>> = true;
#endif

// Whether a hub or selector other than CUB's default is a reason to refuse its call.
template <class Op, class Accum, class Policies>
inline constexpr bool refuses = is_required<Op, Accum> && !is_the_adapters<Policies>;

// An adapter's overload takes a call that it refuses, so as to say why.
template <class Op, class Accum, class Selector, class Stock>
using enable_for_selector =
    ::cuda::std::enable_if_t<detail::are_same<Selector, Stock> || refuses<Op, Accum, Selector>, int>;
template <class Selector, class Stock> using only_stock = unless_refused<!detail::are_same<Selector, Stock>, Selector>;

template <template <class...> class Template, class T> inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template, Template<Arguments...>> = true;

template <class Hub> struct refused_dispatch {
  template <class... Arguments> __host__ __device__ static cudaError_t Dispatch(Arguments&&... /*arguments*/) {
    static_cast<void>(unless_refused<true, Hub>{});
    return cudaErrorNotSupported;
  }
};

} // namespace primtune::repeatable

// CUB's Dispatch* classes have no parameter to spare for a condition, so their specialisations put it on each type of
// count in turn.
#define PRIMTUNE_FOR_EACH_COUNT(DECLARE)                                                                               \
  DECLARE(int) DECLARE(long) DECLARE(long long) DECLARE(unsigned) DECLARE(unsigned long) DECLARE(unsigned long long)
