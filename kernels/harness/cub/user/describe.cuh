// What the host must know of a user's type, in the mangled name of one variable and the bytes of another.
#pragma once

#include "../../common/arguments.hpp"
#include "../../common/types.cuh"

#include <cuda/std/utility>

namespace primtune::describe {

namespace std = ::cuda::std;

template <int... Numbers> __device__ int facts = 0;

template <class S>
inline constexpr Scalar kind_of = detail::is_same<S, bool>   ? Scalar::boolean
                                  : detail::is_same<S, f16>  ? Scalar::f16
                                  : detail::is_same<S, bf16> ? Scalar::bf16
                                  : detail::is_same<S, f32>  ? Scalar::f32
                                  : detail::is_same<S, f64>  ? Scalar::f64
                                                             : Scalar::integer;

// It converts to numbers only, so a list of these fills an aggregate's nested structs and arrays number by number.
struct any_number {
  int* code; // if any, it gets 100 times the number's kind, plus its size

  template <class S, std::enable_if_t<detail::is_built_in<S> || detail::is_same<S, bool> || std::is_enum_v<S>, int> = 0>
  __device__ constexpr operator S() const { // NOLINT(google-explicit-constructor)
    if (code != nullptr) {
      *code = (100 * static_cast<int>(kind_of<S>)) + static_cast<int>(sizeof(S));
    }
    if constexpr (detail::is_same<S, f16>) {
      return S(__half_raw{1});
    } else if constexpr (detail::is_same<S, bf16>) {
      return S(__nv_bfloat16_raw{1});
    } else {
      return static_cast<S>(1);
    }
  }
};

template <class T, class Indices, class = void> inline constexpr bool takes = false;
template <class T, int... I>
inline constexpr bool takes<T, std::integer_sequence<int, I...>, decltype(void(T{(void(I), any_number{})...}))> = true;

template <class T, int Most> __device__ constexpr int count_numbers() {
  if constexpr (Most == 0 || !std::is_aggregate_v<T> || sizeof(T) > max_element_bytes) {
    return 0;
  } else if constexpr (takes<T, std::make_integer_sequence<int, Most>>) {
    return Most;
  } else {
    return count_numbers<T, Most - 1>();
  }
}

template <class T> using numbers_of = std::make_integer_sequence<int, count_numbers<T, sizeof(T)>()>;

struct codes {
  int of[max_element_bytes]; // NOLINT(modernize-avoid-c-arrays)
};

template <class T, int... I> __device__ constexpr codes codes_of() {
  codes found{};
  if constexpr (sizeof...(I) > 0) {
    static_cast<void>(T{any_number{&found.of[I]}...});
  }
  return found;
}

template <class T, int... I> __device__ constexpr int* facts_of(std::integer_sequence<int, I...> /*numbers*/) {
  constexpr codes found = codes_of<T, I...>();
  return &facts < sizeof(T), alignof(T), std::is_class_v<T> && !detail::is_known<f32, T> && !detail::is_built_in<T>,
         std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>, std::is_empty_v<T>, found.of[I]... > ;
}

// None of its numbers is zero and all of its padding is, which shows where the numbers lie.
template <class T> struct marked {
  T value;
  char mark[16]; // NOLINT(modernize-avoid-c-arrays)
};
template <class T, int... I> __device__ marked<T> sample{T{(void(I), any_number{})...}, "primtune sample"};

template <class T, int... I> __device__ constexpr void* sample_of(std::integer_sequence<int, I...> /*numbers*/) {
  if constexpr (sizeof...(I) > 0) {
    return &sample<T, I...>;
  } else {
    return nullptr;
  }
}

} // namespace primtune::describe
