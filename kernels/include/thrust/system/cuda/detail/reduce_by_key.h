// Thrust includes this in place of its own header. Its reduce_by_key has a kernel of its own, which takes no policy of
// CUB's; with PRIMTUNE_NATIVE, the native kernels take its place where the call has a row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#if (defined(PRIMTUNE_NATIVE) || defined(PRIMTUNE_REPEATABLE)) && defined(__CUDACC__)
#include "../../../../primtune/detail/gate.cuh"
#if PRIMTUNE_ACTIVE
#include <cub/device/device_reduce.cuh>
#include <thrust/system/cuda/config.h>
#include <thrust/system/cuda/detail/cdp_dispatch.h>

#include "../../../../primtune/detail/hide_macros.cuh"

namespace primtune::reduce_by_key {

// Thrust compiles each call for two widths of count. With its count of runs behind this, one native kernel serves both.
struct run_count {
  void* address;
  bool is_wide;

  __device__ run_count& operator*() { return *this; }
  __device__ void operator=(u64 runs) const {
    is_wide ? void(*static_cast<u64*>(address) = runs) : void(*static_cast<u32*>(address) = static_cast<u32>(runs));
  }
};

// Thrust compares keys and folds values in the types of its inputs.
template <class Keys, class Unique, class Values, class Totals, class Equality, class Op> struct thrusts_call {
  using Value = detail::value_t<Values>;
  using Job = native::reduce_by_key::job<Keys, Unique, Values, Totals, run_count, Equality, Op, i64, Value,
                                         detail::value_t<Keys>>;
  using Exact =
      exact_rows<native::reduce_by_key::tunings, Keys, Unique, Values, Totals, i64*, Equality, Op, i64, Value>;
  using Usual = detail::most_specific_t<Job, Exact, detail::rows<>>;
  using Rows =
      PRIMTUNE_OWN_OR(Usual, thrusts_reduce_by_key<Keys, Unique, Values, Totals, run_count, Equality, Op, i64, Value>);
#ifdef PRIMTUNE_REPEATABLE
  using type = repeatable::guaranteed_t<Job, Exact, Rows>;
#else
  using type = Rows;
#endif
};

template <class... Types> using thrusts_rows = typename thrusts_call<Types...>::type;

} // namespace primtune::reduce_by_key

THRUST_NAMESPACE_BEGIN
namespace cuda_cub::__reduce_by_key {

// Thrust's own, which its header defines.
template <class Keys, class Values, class Unique, class Totals, class Runs, class Equality, class Op, class Size>
THRUST_RUNTIME_FUNCTION cudaError_t doit_step(void*, size_t&, Keys, Values, Unique, Totals, Runs, Equality, Op, Size,
                                              cudaStream_t);

// More specialised than that, and ahead of its callers, which would not find it by their arguments.
template <class Keys, class Values, class Unique, class Totals, class Equality, class Op, class Size,
          class Rows = ::primtune::reduce_by_key::thrusts_rows<Keys, Unique, Values, Totals, Equality, Op>,
          ::primtune::detail::enable_for_rows<Rows> = 0>
THRUST_RUNTIME_FUNCTION cudaError_t doit_step(void* storage, size_t& bytes, Keys keys, Values values, Unique unique,
                                              Totals totals, Size* runs, Equality equality, Op op, Size items,
                                              cudaStream_t stream) {
  namespace ours = ::primtune::detail;
  const auto through_thrust = [&](auto /*taken*/, void* memory, size_t& size, ::primtune::i64 count,
                                  const cudaStream_t* other = nullptr) {
    // With all of its template arguments spelled out, only Thrust's own fits.
    return doit_step<Keys, Values, Unique, Totals, Size*, Equality, Op, Size>(
        memory, size, keys, values, unique, totals, runs, equality, op, static_cast<Size>(count),
        other == nullptr ? stream : *other);
  };
  return ours::route<ours::told_t<Rows, Size>>(
      through_thrust, storage, bytes, static_cast<::primtune::i64>(items), stream, ours::raw(keys), ours::raw(unique),
      ours::raw(values), ours::raw(totals), ::primtune::reduce_by_key::run_count{runs, sizeof(Size) == 8}, equality,
      op);
}

} // namespace cuda_cub::__reduce_by_key
THRUST_NAMESPACE_END

#ifdef PRIMTUNE_TRIAL
#include "../../../../primtune/trial/thrust.cuh"
#endif

#include "../../../../primtune/detail/restore_macros.cuh"
#endif
#endif

#include_next <thrust/system/cuda/detail/reduce_by_key.h>
