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
template <class Result, class... Parameters> void keep(Result (*kernel)(Parameters...)) { static_cast<void>(kernel); }

} // namespace primtune

#if PRIMTUNE_ROCPRIM >= 402
// Here the kernels are lambdas, which are instantiated with their host function. That function visits four
// versions of each, by whether the look-back sleeps and whether a counter numbers the blocks. One is enough.
namespace primtune {

struct visit_for_this_target {
  static constexpr auto target = rocprim::detail::device_target_arch();
  static constexpr bool has_counter =
      target == rocprim::detail::target_arch::gfx942 || target == rocprim::detail::target_arch::gfx950;

  template <class Visitor, class Choice>
  hipError_t operator()(Visitor visitor, Choice /*sleeps*/, Choice /*counts*/) const {
    return visitor(std::false_type{}, std::bool_constant<has_counter>{});
  }
};

} // namespace primtune

#define visit(...) invoke(::primtune::visit_for_this_target{}, __VA_ARGS__)
#endif

#define PRIMTUNE_VARIANT(NAME)                                                                                         \
  __device__ int* facts_##NAME = primtune::facts_of(primtune::kernels::values_of<primtune::NAME>{});                   \
  void instantiate_##NAME() { primtune::kernels::instantiate<primtune::NAME>(); }
