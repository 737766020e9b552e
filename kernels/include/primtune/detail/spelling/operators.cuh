// The many ways to write the operators that rows are measured with.
#pragma once

#include "../types.cuh"

namespace primtune::detail {

template <class T>
inline constexpr bool is_number =
    is_integer<T> || are_same<T, bool> || are_same<T, f16> || are_same<T, bf16> || are_same<T, f32> || are_same<T, f64>;

// A functor that takes any operands, or just T, in the form that takes any. libraries.cuh adds Thrust's own.
template <class Function, class T> struct untyped {
  using type = Function;
};
template <class T> struct untyped<::cuda::std::plus<T>, T> {
  using type = sum;
};
template <class T> struct untyped<::cuda::maximum<T>, T> {
  using type = maximum;
};
template <class T> struct untyped<::cuda::minimum<T>, T> {
  using type = minimum;
};
template <class T> struct untyped<::cuda::std::equal_to<T>, T> {
  using type = ::cuda::std::equal_to<>;
};
template <class Function, class T> using untyped_t = typename untyped<Function, T>::type;

template <class Op, class T>
inline constexpr bool is_sum = are_same<untyped_t<Op, T>, sum> || are_same<Op, std_plus<T>>;

template <class Op, class T>
inline constexpr bool is_known_operator =
    is_sum<Op, T> || are_same<untyped_t<Op, T>, maximum> || are_same<untyped_t<Op, T>, minimum>;

template <class Equality, class Key>
inline constexpr bool is_plain_equality = are_same<untyped_t<Equality, Key>, ::cuda::std::equal_to<>>;

// The operator whose rows are for a call that folds items of T as `Accum`. One that a user has tuned under its own
// spelling keeps that. `sum` widens narrow integers, so a sum that does not is std::plus's.
template <class Op, class T, class Accum,
          class Plain = if_t<are_same<typename user_key<Op>::type, Op>, untyped_t<Op, T>, Op>>
using measured_op_t = if_t<are_same<Accum, accumulator_t<T, Plain>>, Plain,
                           if_t<are_same<Plain, sum> && are_same<Accum, T>, std_plus<T>, unmeasured>>;

} // namespace primtune::detail
