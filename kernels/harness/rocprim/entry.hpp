// One program may hold several variants of a workload. Each instantiates rocPRIM's own kernels with its config.
#pragma once

#include "prelude.hpp"

#include <primtune/rocprim/knobs.hpp>

namespace primtune {

// Its mangled name carries the numbers to the host, which then needs no GPU to read them.
template <int... Numbers> __device__ int facts = 0;

// The first number is a variant's shared memory on other platforms. Here the code object tells it.
template <int... Values> __device__ constexpr int* facts_of(detail::values<Values...> /*values*/) {
  return &facts<0, Values...>;
}

// Taking a kernel's address on the host instantiates it. Its type picks among overloads, and fills in the template
// arguments that differ between versions.
template <class... Parameters> void keep(void (*kernel)(Parameters...)) { static_cast<void>(kernel); }

} // namespace primtune

#define PRIMTUNE_VARIANT(NAME)                                                                                         \
  __device__ int* facts_##NAME = primtune::facts_of(primtune::kernels::values_of<primtune::NAME>{});                   \
  void instantiate_##NAME() { primtune::kernels::instantiate<primtune::NAME>(); }
