// The kernels of a variant. One program may hold several variants of a workload, each under a name of its own.
#pragma once

#include "../common/arguments.hpp"
#include "cccl.cuh"

namespace primtune {

// A kernel that is built in more than one form says how wide its count of items is.
template <class Kernel, class = void> struct count_of {
  using type = unsigned;
};
template <class Kernel> struct count_of<Kernel, decltype(void(typename Kernel::count_type{}))> {
  using type = typename Kernel::count_type;
};

// Its mangled name carries the numbers to the host, which then needs no GPU to read them.
template <int... Numbers> __device__ int facts = 0;

template <class Variant, int Arch, int... Values>
__device__ constexpr int* facts_of(detail::row<Arch, Values...> /*row*/) {
  return &facts<sizeof(typename Variant::agent::TempStorage), Values...>;
}

template <class Kernel, class State>
__device__ __forceinline__ void initialise(State& state, const OperationCall& call) {
  // CUB builds the state on the host and passes it by value. It is nothing but its pointers, which the host supplies.
  static_assert(sizeof(State) == sizeof(void*) || sizeof(State) == sizeof(OperationCall::state));
  state.InitializeStatus(call.tiles);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    Kernel::reset(call);
  }
}

// A variant that does not fit compiles to an empty kernel, and its facts say why.
template <class Variant, class State>
__device__ __forceinline__ void run_if_it_fits(State& state, const OperationCall& call) {
  if constexpr (sizeof(typename Variant::agent::TempStorage) <= max_shared_bytes) {
    __shared__ typename Variant::agent::TempStorage shared;
    Variant::run(shared, state, call);
  }
}

} // namespace primtune

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types

// OperationCall's fields arrive one by one, as in CUB's kernels. Passed as one struct they are loaded in pairs, which
// can change the register allocation and with it the occupancy.
#define PRIMTUNE_PARAMETERS                                                                                            \
  void *b0, void *b1, void *b2, void *b3, void *b4, primtune::kernel::state state,                                     \
      primtune::count_of<primtune::kernel>::type items, int tiles, int first_tile, primtune::kernel::one_type one
#define PRIMTUNE_CALL                                                                                                  \
  primtune::OperationCall { {b0, b1, b2, b3, b4}, {}, items, tiles, first_tile, static_cast<long long>(one) }

// It does not depend on the policy, so a program's variants share it.
#define PRIMTUNE_INIT                                                                                                  \
  extern "C" __global__ void init(PRIMTUNE_PARAMETERS) { primtune::initialise<primtune::kernel>(state, PRIMTUNE_CALL); }

// The other arguments are a policy of primtune::kernel.
#define PRIMTUNE_VARIANT(NAME, ...)                                                                                    \
  namespace primtune {                                                                                                 \
  using NAME = kernel::with<__VA_ARGS__>;                                                                              \
  __device__ int* facts_##NAME = facts_of<NAME>(NAME::policy{});                                                       \
  }                                                                                                                    \
  extern "C" __global__ void PRIMTUNE_BOUNDS(primtune::NAME::policy::BLOCK_THREADS) main_##NAME(PRIMTUNE_PARAMETERS) { \
    primtune::run_if_it_fits<primtune::NAME>(state, PRIMTUNE_CALL);                                                    \
  }

// NOLINTEND(bugprone-macro-parentheses)
