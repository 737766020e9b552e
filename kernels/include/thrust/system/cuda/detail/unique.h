// Thrust includes this in place of its own header. Before CCCL 3.1 its unique has a kernel of its own, which takes no
// policy of CUB's; with PRIMTUNE_NATIVE, the native kernel takes its place where the call has a row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#if defined(PRIMTUNE_NATIVE) && defined(__CUDACC__)
#include "../../../../primtune/detail/gate.cuh"
#if PRIMTUNE_ACTIVE
#include <cub/device/device_select.cuh>
#include <thrust/system/cuda/config.h>

#if PRIMTUNE_THRUST_HAS_UNIQUE_KERNEL
#include "../../../../primtune/detail/hide_macros.cuh"

THRUST_NAMESPACE_BEGIN
namespace cuda_cub::__unique {

// Thrust's own, which its header defines.
template <class In, class Out, class Equality, class Size, class Count>
static cudaError_t THRUST_RUNTIME_FUNCTION doit_step(void*, size_t&, In, Out, Equality, Count, Size, cudaStream_t);

// For a trial, which has outputs of its own. Thrust's kernel takes no rows.
template <class Size> struct primtune_step {
  template <class Rows, class In, class Out, class Equality, class None>
  static cudaError_t run(void* storage, size_t& bytes, ::primtune::i64 items, cudaStream_t stream, In in,
                         None /*flags*/, Out out, Size* count, None /*predicate*/, Equality equality) {
    return doit_step<In, Out, Equality, Size, Size*>(storage, bytes, in, out, equality, count, static_cast<Size>(items),
                                                     stream);
  }
};

// More specialised than Thrust's, and ahead of its callers, which would not find it by their arguments.
template <class Size, class In, class Out, class Equality,
          class Rows = ::primtune::detail::thrusts_unique_rows<In, Out, Size*, Equality>,
          ::primtune::detail::enable_for_rows<Rows> = 0>
static cudaError_t THRUST_RUNTIME_FUNCTION doit_step(void* storage, size_t& bytes, In in, Out out, Equality equality,
                                                     Size* count, Size items, cudaStream_t stream) {
  namespace ours = ::primtune::detail;
  const auto through_thrust = [&](auto /*taken*/, void* memory, size_t& size, ::primtune::i64 some,
                                  const cudaStream_t* other = nullptr) {
    // With all of its template arguments spelled out, only Thrust's own fits.
    return doit_step<In, Out, Equality, Size, Size*>(memory, size, in, out, equality, count, static_cast<Size>(some),
                                                     other == nullptr ? stream : *other);
  };
  const ::primtune::cub::NullType none{};
  return ours::route<ours::told_t<Rows, primtune_step<Size>>>(
      through_thrust, storage, bytes, static_cast<::primtune::i64>(items), stream, ours::raw(in), none, ours::raw(out),
      count, none, equality);
}

} // namespace cuda_cub::__unique
THRUST_NAMESPACE_END

#include "../../../../primtune/detail/restore_macros.cuh"
#endif
#endif
#endif

#include_next <thrust/system/cuda/detail/unique.h>
