// Decides whether the adapters act at all, and says so once when rows exist but cannot be used.
#pragma once

#include "versions.hpp"

#include <rocprim/rocprim_version.hpp>

// ROCm 5.4 changed rocPRIM's kernels, added this header, and left the version as it was.
#if ROCPRIM_VERSION_MAJOR == 2 && __has_include(<rocprim/detail/merge_path.hpp>)
#define PRIMTUNE_IS_CONFIRMED 0
#else
#define PRIMTUNE_IS_CONFIRMED PRIMTUNE_CONFIRMED_ON(ROCPRIM_VERSION_MAJOR * 100 + ROCPRIM_VERSION_MINOR)
#endif

#ifdef PRIMTUNE_REPEATABLE
#error "primtune: PRIMTUNE_REPEATABLE needs the native kernels, which are for NVIDIA's GPUs only. Remove the macro."
#endif

#ifdef PRIMTUNE_DISABLE
#define PRIMTUNE_ACTIVE 0
#elif PRIMTUNE_IS_CONFIRMED && __cplusplus >= 201703L
#define PRIMTUNE_ACTIVE 1
#elif defined(PRIMTUNE_STRICT)
#error "primtune: the rows need -std=c++17, and a rocPRIM version on which they were confirmed."
#else
#define PRIMTUNE_ACTIVE 0
// hipcc reads this file once per target and once for the host; only the host pass speaks.
#if !defined(__HIP_DEVICE_COMPILE__) && !PRIMTUNE_IS_CONFIRMED
#pragma message("primtune: rows were not confirmed on this rocPRIM version, so it keeps its stock configs. "           \
                "Run `primtune --confirm-only --rocprim DIR`.")
#elif !defined(__HIP_DEVICE_COMPILE__)
#pragma message("primtune: the rows need -std=c++17, so rocPRIM keeps its stock configs.")
#endif
#endif

// A tuned and a stock translation unit instantiate hipCUB's functions under the same names, and the linker keeps one
// copy, which may be the stock one. A tag keeps the names apart.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name of a class
#define PRIMTUNE_TAGGED_CLASS(API) class __attribute__((abi_tag("primtune_" PRIMTUNE_ROWS_DIGEST))) API;
// NOLINTEND(bugprone-macro-parentheses)
#if PRIMTUNE_ACTIVE && ROCPRIM_VERSION_MAJOR >= 4 && __has_include(<hipcub/config.hpp>)
// From ROCm 7 its classes are in an inline namespace, whose name only it knows.
#include <hipcub/config.hpp>
#define PRIMTUNE_TAG_SYMBOLS(API) BEGIN_HIPCUB_NAMESPACE PRIMTUNE_TAGGED_CLASS(API) END_HIPCUB_NAMESPACE
#else
#define PRIMTUNE_TAG_SYMBOLS(API)                                                                                      \
  namespace hipcub {                                                                                                   \
  PRIMTUNE_TAGGED_CLASS(API)                                                                                           \
  }
#endif
