// What hiprtc has built in, under the names that kernels/rocprim/prelude.hpp expects.
#define __HIPCC_RTC__
#define std hiprtc_std
#define int32_t hiprtc_int32_t
#define int64_t hiprtc_int64_t
#define uint32_t hiprtc_uint32_t
#define uint64_t hiprtc_uint64_t

#include <__clang_hip_runtime_wrapper.h>

#include <hip/hip_runtime.h>

#include <hip/amd_detail/amd_warp_functions.h>
#include <hip/hip_fp16.h>
