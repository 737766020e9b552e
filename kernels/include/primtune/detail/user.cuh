// How rows are keyed by a user's own types, whose definitions these headers never see.
#pragma once

namespace primtune::detail {

// Specialised for each type that was measured, with a tag that takes the type's size.
template <class T> struct user_name {};

template <template <int> class Tag> struct named {
  template <int Bytes> using tag = Tag<Bytes>;
};

// A type whose size has changed since it was measured so has no row.
template <class T, class = void> struct user_key {
  using type = T;
};
template <class T> struct user_key<T, decltype(void(static_cast<typename user_name<T>::template tag<0>*>(nullptr)))> {
  using type = typename user_name<T>::template tag<sizeof(T)>;
};

} // namespace primtune::detail
