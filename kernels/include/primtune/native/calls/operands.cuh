// A call's inputs and initial value, as the kernels take them.
#pragma once

#include "../jobs.cuh"

#if PRIMTUNE_CCCL_HAS_ITERATORS
#include <cuda/__iterator/transform_iterator.h>
#endif

namespace primtune::native {

// The kernels tell the compiler that an array under an iterator is in global memory. nvcc 13.0 aborts on that if the
// element is a struct that starts with a byte, which no trait can tell.
template <class Iterator> inline constexpr bool points_at_structs = false;
template <class T>
inline constexpr bool points_at_structs<T*> =
    !::cuda::std::is_scalar_v<T> && !detail::is_number<::cuda::std::remove_cv_t<T>>;

template <class Base> struct ArrayUnderTransform {
  static constexpr bool exists = ArrayUnder<detail::raw_t<Base>>::exists && !points_at_structs<detail::raw_t<Base>>;

  template <class Transform> static PRIMTUNE_DEVICE auto of(const Transform& transform) {
    return ArrayUnder<detail::raw_t<Base>>::of(detail::raw(transform.base()));
  }
};

template <class Function, class Base, class Reference, class Value>
struct ArrayUnder<THRUST_NS_QUALIFIER::transform_iterator<Function, Base, Reference, Value>>
    : ArrayUnderTransform<Base> {};

#if PRIMTUNE_CCCL_HAS_ITERATORS
template <class Function, class Base>
struct ArrayUnder<::cuda::transform_iterator<Function, Base>> : ArrayUnderTransform<Base> {};
#endif

// A pointer that is read as any iterator is.
template <class Pointer> struct OneByOne {
  Pointer first;

  PRIMTUNE_DEVICE OneByOne operator+(long places) const { return {first + places}; }
  PRIMTUNE_DEVICE auto& operator[](long place) const { return first[place]; }
};

// An input whose items are held as `Held`.
template <class Held, class Iterator> auto input_of(Iterator iterator) {
  if constexpr (points_at_structs<Iterator> && !is_array_of<Iterator, Held>) {
    return OneByOne<Iterator>{iterator};
  } else {
    return iterator;
  }
}

// CUB initialises an accumulator from the initial value. For a class, an assignment may do something else, or be
// ambiguous.
template <class Accum, class Init> struct Initialising {
  Init initial;

  PRIMTUNE_DEVICE operator Accum() { // NOLINT(google-explicit-constructor)
    typename Init::value_type value = initial;
    return value;
  }
};

template <class Accum, bool IsInclusive, class Init> auto start_of(Init initial) {
  using Value = typename Init::value_type;
  if constexpr (detail::are_same<Value, Accum> ||
                (::cuda::std::is_scalar_v<Value> && ::cuda::std::is_scalar_v<Accum>)) {
    return FromValue<Value, IsInclusive, Init>{initial};
  } else {
    return FromValue<Accum, IsInclusive, Initialising<Accum, Init>>{{initial}};
  }
}

} // namespace primtune::native
