// Decides whether the adapters act at all, and says so once when rows exist but cannot be used.
#pragma once

#include "../architectures.cuh"

#ifdef PRIMTUNE_UNSUPPORTED
#define PRIMTUNE_ACTIVE 0
#elif defined(PRIMTUNE_TRIAL) && defined(__CUDA_ARCH_LIST__) && !defined(PRIMTUNE_DISABLE)
#define PRIMTUNE_ACTIVE 1
#else
#define PRIMTUNE_ACTIVE PRIMTUNE_HAS_ROWS
#endif

#if defined(PRIMTUNE_TRIAL) && !defined(PRIMTUNE_UNSUPPORTED)
// The rows are yet to be measured.
#elif !PRIMTUNE_TARGETS_TUNED
// A build for other cards is no mistake, unless it was told to expect rows.
#if defined(PRIMTUNE_STRICT) && !defined(PRIMTUNE_DISABLE)
#define PRIMTUNE_MISS                                                                                                  \
  "primtune: the build is for no architecture that was measured. These headers have: " PRIMTUNE_MEASURED
#endif
#elif defined(PRIMTUNE_UNSUPPORTED)
#define PRIMTUNE_MISS PRIMTUNE_UNSUPPORTED
#elif defined(PRIMTUNE_UNCONFIRMED)
#define PRIMTUNE_CONFIRM_THEM                                                                                          \
  "Run `primtune --confirm-only --cccl DIR`, or take them as they are with -DPRIMTUNE_ANY_CCCL."
#if PRIMTUNE_ACTIVE
#define PRIMTUNE_MISS                                                                                                  \
  "primtune: some rows were not confirmed on this CCCL version, so only the others are taken. " PRIMTUNE_CONFIRM_THEM
#else
#define PRIMTUNE_MISS                                                                                                  \
  "primtune: rows were not confirmed on this CCCL version, so they are not taken. " PRIMTUNE_CONFIRM_THEM
#endif
#elif defined(PRIMTUNE_NATIVE) && !PRIMTUNE_TARGETS_NATIVE
#define PRIMTUNE_MISS                                                                                                  \
  "primtune: PRIMTUNE_NATIVE is defined, but these headers have no native rows. Run `primtune --native`."
#endif

// Without the adapters every call would be stock's, and nothing could refuse it.
#if defined(PRIMTUNE_REPEATABLE) && defined(__CUDACC__) && !PRIMTUNE_ACTIVE
#define PRIMTUNE_NO_GUARANTEE "primtune: PRIMTUNE_REPEATABLE needs the native kernels, but this build takes no rows. "
#ifdef PRIMTUNE_DISABLE
static_assert(false, PRIMTUNE_NO_GUARANTEE "PRIMTUNE_DISABLE is defined too: remove one of the two.");
#elif defined(PRIMTUNE_UNSUPPORTED)
static_assert(false, PRIMTUNE_NO_GUARANTEE PRIMTUNE_UNSUPPORTED);
#elif PRIMTUNE_TARGETS_TUNED
static_assert(false, PRIMTUNE_NO_GUARANTEE PRIMTUNE_MISS);
#else
static_assert(false, PRIMTUNE_NO_GUARANTEE "Build for an architecture that was measured, or tune yours with 'primtune "
                                           "--workloads classes'. These headers have: " PRIMTUNE_MEASURED);
#endif
#endif

// nvcc reads this file once per architecture and once for the host; only the host pass gives the message.
#if defined(PRIMTUNE_MISS) && defined(PRIMTUNE_STRICT)
static_assert(false, PRIMTUNE_MISS);
#elif defined(PRIMTUNE_MISS) && !defined(__CUDA_ARCH__)
#pragma message(PRIMTUNE_MISS)
#endif

// A tuned and a stock translation unit instantiate cub::DeviceScan's functions under the same names, and the linker
// keeps one copy, which may be the stock one. A tag keeps the names apart.
#define PRIMTUNE_TAG_SYMBOLS(API) struct __attribute__((abi_tag("primtune_" PRIMTUNE_ROWS_DIGEST))) API
