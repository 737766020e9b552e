// For operations that do not look back. Each defines PRIMTUNE_SHARED_KERNELS, and PRIMTUNE_KERNELS for one variant.
#pragma once

#include "entry.cuh"

namespace primtune {

template <int SharedBytes, template <int...> class Row, int Arch, int... Values>
__device__ constexpr int* facts_of_row(Row<Arch, Values...> /*row*/) {
  return &facts<SharedBytes, Values...>;
}

// A variant that does not fit compiles to an empty kernel, and its facts say why.
template <class Pass, class... Arguments> __device__ __forceinline__ void run_pass(Arguments... arguments) {
  if constexpr (sizeof(typename Pass::storage) <= max_shared_bytes) {
    __shared__ typename Pass::storage shared;
    Pass::run(shared, arguments...);
  }
}

} // namespace primtune

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define PRIMTUNE_PASSES(NAME, ...)                                                                                     \
  namespace primtune {                                                                                                 \
  using NAME = kernel::with<__VA_ARGS__>;                                                                              \
  __device__ int* facts_##NAME = facts_of_row<NAME::shared_bytes>(__VA_ARGS__{});                                      \
  }                                                                                                                    \
  PRIMTUNE_KERNELS(NAME)
// NOLINTEND(bugprone-macro-parentheses)
