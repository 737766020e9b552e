// What the consumer's build is: its CCCL version and its target architectures.
#pragma once

#include <cub/version.cuh>

#if defined(PRIMTUNE_REPEATABLE) && !defined(PRIMTUNE_NATIVE)
#define PRIMTUNE_NATIVE
#endif

#define PRIMTUNE_CCCL (CUB_MAJOR_VERSION * 100 + CUB_MINOR_VERSION)

// Why the adapters cannot be compiled here, if they cannot.
#if PRIMTUNE_CCCL < 208
#define PRIMTUNE_UNSUPPORTED                                                                                           \
  "primtune: this CCCL is too old, so no rows are taken. The headers need 2.8, which CUDA 12.9 has."
#elif PRIMTUNE_CCCL > 305 || (PRIMTUNE_CCCL > 208 && PRIMTUNE_CCCL < 300)
#define PRIMTUNE_UNSUPPORTED                                                                                           \
  "primtune: these headers do not know this CCCL version, so no rows are taken. Regenerate them with a newer "         \
  "primtune."
#elif __cplusplus < 201703L
#define PRIMTUNE_UNSUPPORTED "primtune: no rows are taken without -std=c++17 or later."
#endif

// Before 3.2, the segmented reduction and sort are in the dispatch headers of the plain ones.
#define PRIMTUNE_CCCL_HAS_SEGMENTED_HEADERS (PRIMTUNE_CCCL >= 302)

#if defined(__CUDA_ARCH_LIST__) && !defined(PRIMTUNE_DISABLE)
// The preprocessor cannot loop, so the list is padded and its first 24 entries are compared.
#define PRIMTUNE_AMONG_8(X, A, B, C, D, E, F, G, H, ...)                                                               \
  ((X) == (A) || (X) == (B) || (X) == (C) || (X) == (D) || (X) == (E) || (X) == (F) || (X) == (G) || (X) == (H))
#define PRIMTUNE_AMONG_16(X, A, B, C, D, E, F, G, H, ...)                                                              \
  (PRIMTUNE_AMONG_8(X, A, B, C, D, E, F, G, H, 0) || PRIMTUNE_AMONG_8(X, __VA_ARGS__))
#define PRIMTUNE_AMONG_24(X, A, B, C, D, E, F, G, H, ...)                                                              \
  (PRIMTUNE_AMONG_8(X, A, B, C, D, E, F, G, H, 0) || PRIMTUNE_AMONG_16(X, __VA_ARGS__))
#define PRIMTUNE_AMONG(X, ...)                                                                                         \
  PRIMTUNE_AMONG_24(X, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define PRIMTUNE_TARGETS(ARCH) PRIMTUNE_AMONG(ARCH, __CUDA_ARCH_LIST__)
#else
#define PRIMTUNE_TARGETS(ARCH) 0
#endif
