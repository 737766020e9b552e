// The iterators that hold no user's code, and so may be in a call that has an exact row.
#pragma once

#include "../types.cuh"

namespace primtune::detail {

template <class Pointer> struct pointee {
  using type = unmeasured;
};
template <class T> struct pointee<T*> {
  using type = ::cuda::std::remove_const_t<T>;
};
template <class Pointer> using pointee_t = typename pointee<Pointer>::type;

// What two pointers point at, if it is the same.
template <class First, class Second>
using shared_pointee_t = if_t<are_same<pointee_t<First>, pointee_t<Second>>, pointee_t<First>, unmeasured>;

// constant<T>, counting<T> or discarded<void>, for the iterators that specialise it.
template <class Iterator> struct kind_of_iterator {
  using type = unmeasured;
};
template <class Iterator> using kind_t = typename kind_of_iterator<Iterator>::type;

template <class Kind> inline constexpr bool is_constant_kind = false;
template <class T> inline constexpr bool is_constant_kind<constant<T>> = true;
template <class Iterator> inline constexpr bool is_constant_iterator = is_constant_kind<kind_t<Iterator>>;

} // namespace primtune::detail
