// Recognises a user's class without declaring it or its namespace, which would take those names in every source.
// A user's own header may include this, so it needs nothing of CUDA's.
#pragma once

#include "user.cuh"

namespace primtune::detail {

template <class... Types> struct types;

template <class T> struct arguments_of {
  using type = types<>;
};
template <template <class...> class Template, class... Arguments> struct arguments_of<Template<Arguments...>> {
  using type = types<Arguments...>;
};

// Such a type has its key already.
template <class T, class = void> inline constexpr bool has_own_header = false;
template <class T>
inline constexpr bool has_own_header<T, decltype(void(sizeof(typename user_name<T>::template tag<0>*)))> = true;

template <class Found, class Wanted, bool IsTaken> struct if_same {};
template <class Same> struct if_same<Same, Same, false> {
  using type = void;
};

// Every class has its own name as a member, so `Named` is given as `struct T::Name`. That says nothing of the
// namespace, which is_as_measured() checks.
template <class T, class Named, class... Arguments>
using if_named = typename if_same<types<T, typename arguments_of<T>::type>, types<Named, types<Arguments...>>,
                                  has_own_header<T>>::type;

} // namespace primtune::detail
