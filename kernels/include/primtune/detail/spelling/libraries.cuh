// Thrust's and libcu++'s iterators and functors, in the terms of the other two files here. Thrust's are only declared,
// since its headers include the adapters.
#pragma once

#include "../cccl.cuh"
#include "iterators.cuh"
#include "operators.cuh"

THRUST_NAMESPACE_BEGIN
template <class, class, class> class constant_iterator;
template <PRIMTUNE_COUNTING_PARAMETERS> class counting_iterator;
template <class> class discard_iterator;
template <class, class, class, class> class transform_iterator;
#if PRIMTUNE_THRUST_HAS_FUNCTORS
template <class> struct plus;
template <class> struct maximum;
template <class> struct minimum;
template <class> struct equal_to;
#endif
THRUST_NAMESPACE_END

#if PRIMTUNE_CCCL_HAS_ITERATORS
#include <cuda/__iterator/constant_iterator.h>
#endif

namespace primtune::detail {

template <class T, class... Rest> struct kind_of_iterator<THRUST_NS_QUALIFIER::constant_iterator<T, Rest...>> {
  using type = constant<T>;
};
template <class T, class... Rest> struct kind_of_iterator<THRUST_NS_QUALIFIER::counting_iterator<T, Rest...>> {
  using type = counting<T>;
};
template <class System> struct kind_of_iterator<THRUST_NS_QUALIFIER::discard_iterator<System>> {
  using type = discarded<void>;
};

#if PRIMTUNE_CCCL_HAS_ITERATORS
template <class T, class Index> struct kind_of_iterator<::cuda::constant_iterator<T, Index>> {
  using type = constant<T>;
};
#endif

#if PRIMTUNE_THRUST_HAS_FUNCTORS
#define PRIMTUNE_THRUST_FUNCTOR(NAME, PLAIN)                                                                           \
  template <class Operand, class T> struct untyped<THRUST_NS_QUALIFIER::NAME<Operand>, T> {                            \
    using type = if_t<are_same<Operand, T> || are_same<Operand, void>, PLAIN, THRUST_NS_QUALIFIER::NAME<Operand>>;     \
  }
PRIMTUNE_THRUST_FUNCTOR(plus, sum);
PRIMTUNE_THRUST_FUNCTOR(maximum, maximum);
PRIMTUNE_THRUST_FUNCTOR(minimum, minimum);
PRIMTUNE_THRUST_FUNCTOR(equal_to, ::cuda::std::equal_to<>);
#undef PRIMTUNE_THRUST_FUNCTOR
#endif

} // namespace primtune::detail
