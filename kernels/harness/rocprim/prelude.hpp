// What rocPRIM's headers need under hiprtc, which has neither the standard library nor HIP's host side.
#pragma once

// hiprtc's built-in header declares these as the standard library does not, so its options rename them up to here.
#undef std
#undef int32_t
#undef int64_t
#undef uint32_t
#undef uint64_t

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <new>

#ifndef hipThreadIdx_x
#define hipThreadIdx_x threadIdx.x
#endif

// Some builds of hiprtc find the wrapper of <new> in which clang defines these.
#ifndef __CLANG_CUDA_WRAPPERS_NEW
__device__ inline void* operator new(std::size_t /*bytes*/, void* place) { return place; }
__device__ inline void operator delete(void* /*object*/, void* /*place*/) {}
#endif

// rocPRIM's host functions are parsed beside its kernels, and never run.
enum hipError_t { hipSuccess, hipErrorInvalidValue, hipErrorInvalidHandle, hipErrorUnknown };
enum hipMemcpyKind { hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice };
enum hipDeviceAttribute_t {
  hipDeviceAttributeCooperativeLaunch,
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeWarpSize
};
using hipDevice_t = int;
using hipStream_t = struct ihipStream_t*;
struct hipDeviceProp_t {
  int warpSize, gcnArch, asicRevision;
  char gcnArchName[256]; // NOLINT(modernize-avoid-c-arrays): as in HIP
};
extern const hipStream_t hipStreamDefault, hipStreamLegacy, hipStreamPerThread;
hipError_t hipDeviceGetAttribute(int*, hipDeviceAttribute_t, int);
hipError_t hipGetDevice(int*);
hipError_t hipGetDeviceProperties(hipDeviceProp_t*, int);
hipError_t hipGetLastError();
int hipGetStreamDeviceId(hipStream_t);
hipError_t hipMemcpyAsync(void*, const void*, std::size_t, hipMemcpyKind, hipStream_t);
hipError_t hipMemcpyWithStream(void*, const void*, std::size_t, hipMemcpyKind, hipStream_t);
hipError_t hipMemset(void*, int, std::size_t);
hipError_t hipMemsetAsync(void*, int, std::size_t, hipStream_t);
hipError_t hipSetDevice(int);
hipError_t hipStreamGetDevice(hipStream_t, hipDevice_t*);
hipError_t hipStreamSynchronize(hipStream_t);

struct host_dim3 {
  host_dim3(std::size_t = 1);
};
#define dim3 host_dim3
// NOLINTNEXTLINE(bugprone-reserved-identifier): clang looks this name up for each launch
extern "C" hipError_t __hipPushCallConfiguration(dim3, dim3, std::size_t = 0, hipStream_t = nullptr);
extern "C" hipError_t hipConfigureCall(dim3, dim3, std::size_t = 0, hipStream_t = nullptr);
#define hipLaunchKernelGGL(...) static_cast<void>(0)
