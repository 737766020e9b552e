// The names that rows are keyed by.
#pragma once

#include "user.cuh"

#include <cub/config.cuh>

#include <cuda/functional>
#include <cuda/std/cstdint>
#include <cuda/std/functional>
#include <cuda/std/type_traits>

// For std::plus alone. The whole of <functional> costs a consumer more to parse than all of these headers together.
#ifdef __GLIBCXX__
#include <bits/stl_function.h>
#elif !defined(__CUDACC_RTC__)
#include <functional>
#endif

// Declared, not included: a consumer that never uses them should not pay to parse them.
struct __half;        // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16; // NOLINT(bugprone-reserved-identifier)

namespace primtune {

// CUB may be wrapped in a namespace of the consumer's choosing.
namespace cub = CUB_NS_QUALIFIER;

using i8 = ::cuda::std::int8_t;
using i16 = ::cuda::std::int16_t;
using i32 = ::cuda::std::int32_t;
using i64 = long; // as int64_t is, except under NVRTC. CUB folds long long with other instructions.
using i128 = __int128_t;
using u8 = ::cuda::std::uint8_t;
using u16 = ::cuda::std::uint16_t;
using u32 = ::cuda::std::uint32_t;
using u64 = unsigned long;
using u128 = __uint128_t;
using f16 = __half;
using bf16 = __nv_bfloat16;
using f32 = float;
using f64 = double;

using sum = ::cuda::std::plus<>;
using maximum = ::cuda::maximum<>;
using minimum = ::cuda::minimum<>;

#ifdef __CUDACC_RTC__
// NVRTC has no standard library. CUB treats this as it does std::plus: an operator it does not know.
template <class T> struct std_plus {
  __device__ T operator()(const T& left, const T& right) const { return left + right; }
};
#else
template <class T> using std_plus = ::std::plus<T>;
#endif

// In the place of an array of T: values that are all one number or that count up, and keys whose output is dropped.
template <class T> struct constant;
template <class T> struct counting;
template <class T> struct discarded;

// The keys of class rows: any type that fits in so many bytes, and any operator or form.
template <int Bytes> struct any_of_width;
using any8 = any_of_width<1>;
using any16 = any_of_width<2>;
using any32 = any_of_width<4>;
using any64 = any_of_width<8>;
using any128 = any_of_width<16>;
using any256 = any_of_width<32>;
struct any;

struct inclusive;
struct exclusive;
struct offset32;
struct offset64;

namespace detail {

template <class T>
inline constexpr bool is_integer =
    (::cuda::std::is_integral_v<T> && !::cuda::std::is_same_v<T, bool> && !::cuda::std::is_volatile_v<T>) ||
    ::cuda::std::is_same_v<T, i128> || ::cuda::std::is_same_v<T, u128>;

template <bool Condition, class Then, class Else> using if_t = ::cuda::std::conditional_t<Condition, Then, Else>;

template <class First, class Second> inline constexpr bool are_same = ::cuda::std::is_same_v<First, Second>;

// Stands for a type, an operator or a form that no row is keyed by.
struct unmeasured {};

// Signed and unsigned integers of one width share a row.
template <class T, bool = is_integer<T>> struct canonical : user_key<T> {};
template <class T> struct canonical<T, true> {
  using type =
      if_t<sizeof(T) == 1, i8, if_t<sizeof(T) == 2, i16, if_t<sizeof(T) == 4, i32, if_t<sizeof(T) == 8, i64, i128>>>>;
};
template <class T> using canonical_t = typename canonical<T>::type;
template <class T> struct canonical<constant<T>, false> {
  using type = constant<canonical_t<T>>;
};
template <class T> struct canonical<counting<T>, false> {
  using type = counting<canonical_t<T>>;
};
template <class T> struct canonical<discarded<T>, false> {
  using type = discarded<canonical_t<T>>;
};

template <class Op, class T>
using canonical_op_t =
    if_t<::cuda::std::is_same_v<Op, std_plus<T>>, std_plus<canonical_t<T>>,
         if_t<::cuda::std::is_same_v<Op, std_plus<canonical_t<T>>>, void, typename user_key<Op>::type>>;

template <class Offset> using offset_width_t = if_t<(sizeof(Offset) <= 4), offset32, offset64>;

// What CUB's public API accumulates in. It is spelled out because asking an arbitrary operator for its result type
// is an error when the operator is a device lambda.
template <class T, class Op>
using accumulator_t = if_t<::cuda::std::is_same_v<Op, sum> && (::cuda::std::is_same_v<canonical_t<T>, i8> ||
                                                               ::cuda::std::is_same_v<canonical_t<T>, i16>),
                           int, T>;

} // namespace detail
} // namespace primtune
