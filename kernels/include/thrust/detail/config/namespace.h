// Thrust includes this in place of its own header. It does nothing without PRIMTUNE_REPEATABLE.
#pragma once
#ifndef __CUDACC_RTC__    // NVRTC reads this file too, and warns of the pragma
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic
#endif

#include_next <thrust/detail/config/namespace.h>

#if defined(PRIMTUNE_REPEATABLE) && defined(__CUDACC__)
#ifndef PRIMTUNE_NATIVE
#define PRIMTUNE_NATIVE // some of Thrust's adapters ask before they include build.cuh
#endif

// The linker keeps one copy of each of Thrust's functions, which may be that of a translation unit without the
// guarantee. They are in no class that could take a tag, so their namespace gets another name, as it does for another
// version or architecture.
#undef THRUST_DETAIL_ABI_NS_BEGIN
#undef THRUST_DETAIL_ABI_NS_END
#define THRUST_DETAIL_ABI_NS_BEGIN                                                                                     \
  inline namespace _CCCL_PP_SPLICE_WITH(_, THRUST, THRUST_VERSION, SM, __CUDA_ARCH_LIST__, REPEATS, NS) {
#define THRUST_DETAIL_ABI_NS_END }
#endif
