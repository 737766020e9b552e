// The kernels of one variant. The including source defines primtune::variant first.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

namespace primtune {

using tile_state = variant::agent::ScanTileStateT;
using shared_storage = variant::agent::TempStorage;

// CUB builds the state on the host and passes it by value. It is nothing but its pointers, which the host supplies.
static_assert(sizeof(tile_state) == sizeof(void*) || sizeof(tile_state) == sizeof(Call::state));

// Its mangled name carries the numbers to the host, which then needs no GPU to read them.
template <int... Numbers> __device__ int facts = 0;

template <int Arch, int... Values> __device__ int* facts_of(detail::row<Arch, Values...> /*row*/) {
  return &facts<sizeof(shared_storage), Values...>;
}

// A variant that does not fit compiles to an empty kernel, and its facts say why.
template <class Variant> __device__ __forceinline__ void run_if_it_fits(tile_state& state, const Call& call) {
  if constexpr (sizeof(typename Variant::agent::TempStorage) <= max_shared_bytes) {
    __shared__ typename Variant::agent::TempStorage shared;
    Variant::run(shared, state, call);
  }
}

} // namespace primtune

// Call's fields arrive one by one, as in CUB's kernels. Passed as one struct they are loaded in pairs, which can change
// the register allocation and with it the occupancy.
#define PRIMTUNE_PARAMETERS                                                                                            \
  void *b0, void *b1, void *b2, void *b3, void *b4, primtune::tile_state state, unsigned items, int tiles,             \
      int first_tile, primtune::variant::one_type one
#define PRIMTUNE_CALL                                                                                                  \
  primtune::Call { {b0, b1, b2, b3, b4}, {}, items, tiles, first_tile, static_cast<long long>(one) }

extern "C" __global__ void primtune_init(PRIMTUNE_PARAMETERS) {
  state.InitializeStatus(tiles);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    primtune::variant::reset(PRIMTUNE_CALL);
  }
}

extern "C" __global__ void PRIMTUNE_BOUNDS(primtune::variant::policy::BLOCK_THREADS)
    primtune_main(PRIMTUNE_PARAMETERS) {
  primtune::run_if_it_fits<primtune::variant>(state, PRIMTUNE_CALL);
}

extern "C" __global__ void primtune_keep_facts(int** address) {
  *address = primtune::facts_of(primtune::variant::policy{});
}
