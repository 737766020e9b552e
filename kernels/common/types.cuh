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
