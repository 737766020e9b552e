// What the adapters need to tell whether a call is like the one that was measured, and to redirect it.
#pragma once

#include "hub.cuh"

namespace primtune::detail {

// Thrust's contiguous iterators become pointers. CUB applies load modifiers and vector loads to pointers only, so
// without this a row would run a kernel other than the one that was measured.
template <class Iterator> using raw_t = THRUST_NS_QUALIFIER::try_unwrap_contiguous_iterator_t<Iterator>;

template <class Argument> __host__ __device__ raw_t<Argument> raw(Argument argument) {
  return THRUST_NS_QUALIFIER::try_unwrap_contiguous_iterator(argument);
}

// Stands for the element of an iterator that is not contiguous; no row is keyed by it.
struct unmeasured {};

template <class Pointer> struct pointee {
  using type = unmeasured;
};
template <class T> struct pointee<T*> {
  using type = ::cuda::std::remove_const_t<T>;
};
template <class Iterator> using element_t = typename pointee<raw_t<Iterator>>::type;

// The element of two iterators, if it is the same.
template <class First, class Second>
using shared_element_t =
    if_t<::cuda::std::is_same_v<element_t<First>, element_t<Second>>, element_t<First>, unmeasured>;

template <bool Condition, class Rows> using rows_if = if_t<Condition, Rows, rows<>>;

// What every primitive that finds runs requires of a call.
template <class RunCount, class Equality>
inline constexpr bool counts_equal_runs =
    is_integer<element_t<RunCount>> && ::cuda::std::is_same_v<Equality, ::cuda::std::equal_to<>>;

template <class Rows> using enable_for_rows = ::cuda::std::enable_if_t<has_rows<Rows>, int>;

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
