// Decides whether the adapters act at all, and says so once when rows exist but cannot be used.
#pragma once

#include "../architectures.cuh"

#define PRIMTUNE_ACTIVE (PRIMTUNE_KNOWN_CCCL && PRIMTUNE_HAS_ROWS)

// nvcc reads this file once per architecture and once for the host; only the host pass speaks.
#if PRIMTUNE_TARGETS_TUNED && !PRIMTUNE_KNOWN_CCCL
#ifdef PRIMTUNE_STRICT
#error "primtune: these headers do not know this CCCL version. Regenerate them with a newer primtune."
#elif !defined(__CUDA_ARCH__)
#pragma message("primtune: these headers do not know this CCCL version, so CUB keeps its stock policies. "             \
                "Regenerate them with a newer primtune.")
#endif
#elif defined(PRIMTUNE_UNCONFIRMED)
#ifdef PRIMTUNE_STRICT
#error "primtune: rows were not confirmed on this CCCL version. Run `primtune --confirm-only --cccl DIR`."
#elif !defined(__CUDA_ARCH__)
#pragma message("primtune: rows were not confirmed on this CCCL version, so CUB keeps its stock policies for those. "  \
                "Run `primtune --confirm-only --cccl DIR`, or take them as they are with -DPRIMTUNE_ANY_CCCL.")
#endif
#elif defined(PRIMTUNE_NATIVE) && PRIMTUNE_TARGETS_TUNED && !PRIMTUNE_TARGETS_NATIVE && !defined(__CUDA_ARCH__)
#pragma message("primtune: PRIMTUNE_NATIVE is defined, but these headers have no native rows. Run `primtune --native`.")
#endif

// A tuned and a stock translation unit instantiate cub::DeviceScan's functions under the same names, and the linker
// keeps one copy: a size query could then run one policy and the call another. A tag keeps the names apart.
#define PRIMTUNE_TAG_SYMBOLS(API) struct __attribute__((abi_tag("primtune_" PRIMTUNE_ROWS_DIGEST))) API
