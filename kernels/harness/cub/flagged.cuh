// CUB's selection agent as DeviceSelect::Flagged instantiates it, or FlaggedIf for a stand-in.
#pragma once

#include "selection.cuh"

namespace primtune {

template <class Flag, class T> struct flagged_kernel : selection_kernel<item_t<T>, item_t<Flag>> {
  __device__ static void reset(const OperationCall& call) { *static_cast<int*>(call.buffers[3]) = 0; }

  template <class Policy>
  struct with : selection_variant<Policy, T, input_t<Flag>, predicate_or_t<Flag, cub::NullType>> {
    __device__ static void run(const void* flags, const void* in, void* out, void* count,
                               cub::ScanTileState<int>& tiles, int items, int tile_count, const part& whole) {
      with::select(operand<Flag>::input(flags, static_cast<u64>(items)), in, out, count, tiles, items, tile_count,
                   whole);
    }
  };
};

} // namespace primtune

// Unique's, with the flags ahead of its parameters.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#undef PRIMTUNE_VARIANT
#define PRIMTUNE_VARIANT(NAME, ...)                                                                                    \
  namespace primtune {                                                                                                 \
  using NAME = kernel::with<__VA_ARGS__>;                                                                              \
  __device__ int* facts_##NAME = facts_of<NAME>(NAME::policy{});                                                       \
  }                                                                                                                    \
  extern "C" __global__ void __launch_bounds__(primtune::NAME::policy::BLOCK_THREADS)                                  \
      main_##NAME(const void* flags, const void* in, void* out, void* count, primtune::kernel::state state, int items, \
                  int tiles, __grid_constant__ const primtune::part whole) {                                           \
    primtune::NAME::run(flags, in, out, count, state, items, tiles, whole);                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
