// The names that rocPRIM's rows are keyed by.
#pragma once

#include <rocprim/config.hpp>
#include <rocprim/functional.hpp>
#include <rocprim/rocprim_version.hpp>
#include <rocprim/types.hpp>

#include <cstdint>
#include <functional>
#include <type_traits>

#define PRIMTUNE_ROCPRIM (ROCPRIM_VERSION_MAJOR * 100 + ROCPRIM_VERSION_MINOR)

namespace primtune {

using i8 = ::std::int8_t;
using i16 = ::std::int16_t;
using i32 = ::std::int32_t;
using i64 = ::std::int64_t;
using i128 = __int128_t;
using u8 = ::std::uint8_t;
using u16 = ::std::uint16_t;
using u32 = ::std::uint32_t;
using u64 = ::std::uint64_t;
using u128 = __uint128_t;
using f16 = ::rocprim::half;
using bf16 = ::rocprim::bfloat16;
using f32 = float;
using f64 = double;

// Tags, since rocPRIM, hipCUB and rocThrust each have functors of their own for these.
struct sum {
  template <class T> using functor = ::rocprim::plus<T>;
};
struct maximum {
  template <class T> using functor = ::rocprim::maximum<T>;
};
struct minimum {
  template <class T> using functor = ::rocprim::minimum<T>;
};
template <class Value> struct std_plus {
  template <class T> using functor = ::std::plus<T>;
};

struct inclusive;
struct exclusive;

namespace detail {

template <class First, class Second> inline constexpr bool is_same = ::std::is_same_v<First, Second>;
template <bool Condition, class Then, class Else> using if_t = ::std::conditional_t<Condition, Then, Else>;

template <class T>
inline constexpr bool is_integer =
    (::std::is_integral_v<T> && !is_same<T, bool> && !::std::is_volatile_v<T>) || is_same<T, i128> || is_same<T, u128>;

template <int Bytes>
using signed_t = if_t<Bytes == 1, i8, if_t<Bytes == 2, i16, if_t<Bytes == 4, i32, if_t<Bytes == 8, i64, i128>>>>;

// Signed and unsigned integers of one width share a row.
template <class T> using canonical_t = if_t<is_integer<T>, signed_t<sizeof(T)>, T>;

template <class Op, class T> using functor_t = typename Op::template functor<T>;

} // namespace detail
} // namespace primtune
