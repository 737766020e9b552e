// The element types and operators of workloads, on either platform.
#pragma once

#ifdef __HIP__
#include <primtune/rocprim/types.hpp>
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <primtune/detail/types.cuh>

namespace primtune::detail {
template <class First, class Second> inline constexpr bool is_same = ::cuda::std::is_same_v<First, Second>;
} // namespace primtune::detail
#endif

namespace primtune::detail {

template <class T> inline constexpr bool is_half = is_same<T, f16> || is_same<T, bf16>;
template <class T>
inline constexpr bool is_built_in = is_integer<T> || is_half<T> || is_same<T, f32> || is_same<T, f64>;

// Whether primtune knows what the operator does to the type, and so which inputs give exact results.
template <class T, class Op>
inline constexpr bool is_known =
    is_built_in<T> && (is_same<Op, sum> || is_same<Op, maximum> || is_same<Op, minimum> || is_same<Op, std_plus<T>>);

} // namespace primtune::detail
