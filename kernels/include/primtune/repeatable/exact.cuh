// The folds whose result is the same in any order, and which so repeat with any kernel.
#pragma once

#include "../detail/spelling/libraries.cuh"

#if PRIMTUNE_THRUST_HAS_FUNCTORS
THRUST_NAMESPACE_BEGIN
template <class> struct bit_and;
template <class> struct bit_or;
template <class> struct bit_xor;
THRUST_NAMESPACE_END
#endif

namespace primtune::repeatable {

// Whether `Op` is one of these functors, for operands of T or of any type.
template <class Op, class T, template <class> class... Functors>
inline constexpr bool is_among = ((detail::are_same<Op, Functors<T>> || detail::are_same<Op, Functors<void>>) || ...);

template <class Op, class T>
inline constexpr bool is_exact_on_integers =
#if PRIMTUNE_THRUST_HAS_FUNCTORS
    is_among<Op, T, THRUST_NS_QUALIFIER::bit_and, THRUST_NS_QUALIFIER::bit_or, THRUST_NS_QUALIFIER::bit_xor> ||
#endif
    is_among<Op, T, ::cuda::std::bit_and, ::cuda::std::bit_or, ::cuda::std::bit_xor> ||
    is_among<Op, T, ::std::plus, ::std::bit_and, ::std::bit_or, ::std::bit_xor> || detail::is_known_operator<Op, T>;

// A user's operator may round even on integers, which can be the bits or the places of anything.
template <class Op, class Accum, bool = detail::is_integer<Accum> || detail::are_same<Accum, bool>>
inline constexpr bool is_exact = false;
template <class Op, class Accum> inline constexpr bool is_exact<Op, Accum, true> = is_exact_on_integers<Op, Accum>;

} // namespace primtune::repeatable
