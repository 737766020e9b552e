// Thrust includes this in place of its own header. Its reduce_by_key has a kernel of its own, which takes no rows; with
// PRIMTUNE_NATIVE, the calls that CUB has rows for go to CUB.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <thrust/system/cuda/detail/reduce_by_key.h>

#if defined(PRIMTUNE_NATIVE) && defined(__CUDACC__)
#include "../../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../../primtune/detail/hide_macros.cuh"

#include <cub/device/device_reduce.cuh>

namespace primtune::reduce_by_key {

// Thrust's default operator, which gives what `sum` does once the total is stored.
template <class Op, class Value>
using thrusts_op_t = detail::if_t<::cuda::std::is_same_v<Op, PRIMTUNE_THRUST_FUNCTIONAL::plus<Value>>, sum, Op>;

// Thrust reports a run's first key and CUB its last, which among integers alone is no difference.
template <class Keys, class Unique, class Values, class Totals, class Compared, class Op, class Offset,
          class Key = detail::shared_element_t<Keys, Unique>, class Value = detail::shared_element_t<Values, Totals>>
using thrusts_rows = detail::rows_if<detail::is_integer<Key> &&
                                         (::cuda::std::is_same_v<Compared, Key> || ::cuda::std::is_void_v<Compared>),
                                     PRIMTUNE_ROWS(reduce_by_key, Key, Value, thrusts_op_t<Op, Value>, Offset)>;

} // namespace primtune::reduce_by_key

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

// More specialised than Thrust's, which finds it by the policy's namespace.
template <class Size, class Derived, class Keys, class Values, class Unique, class Totals, class Compared, class Op,
          ::primtune::detail::enable_for_rows<
              ::primtune::reduce_by_key::thrusts_rows<Keys, Unique, Values, Totals, Compared, Op, Size>> = 0>
THRUST_RUNTIME_FUNCTION auto
reduce_by_key_dispatch(execution_policy<Derived>& policy, Keys keys, Size items, Values values, Unique unique,
                       Totals totals, PRIMTUNE_THRUST_FUNCTIONAL::equal_to<Compared> /*equal*/, Op /*op*/) {
  if (items == 0) {
    return ::cuda::std::make_pair(unique, totals);
  }
  namespace ours = ::primtune::detail;
  using Measured = ::primtune::reduce_by_key::thrusts_op_t<Op, ours::element_t<Values>>;
  const auto call = [&](void* storage, size_t& bytes, Size* runs) {
    cuda_cub::throw_on_error(CUB_NS_QUALIFIER::DeviceReduce::ReduceByKey(
                                 storage, bytes, ours::raw(keys), ours::raw(unique), ours::raw(values),
                                 ours::raw(totals), runs, Measured{}, items, cuda_cub::stream(policy)),
                             "reduce_by_key failed");
  };
  size_t bytes = 0;
  call(nullptr, bytes, nullptr);
  // The count of runs, and then CUB's storage. Thrust asks its allocators for bytes, so they may return any address.
  THRUST_NS_QUALIFIER::detail::temporary_array<::cuda::std::uint8_t, Derived> memory(policy,
                                                                                     (2 * sizeof(Size)) + bytes);
  ::cuda::std::uint8_t* const start = THRUST_NS_QUALIFIER::raw_pointer_cast(memory.data());
  auto* const count =
      reinterpret_cast<Size*>(start + sizeof(Size) - (reinterpret_cast<::cuda::std::uintptr_t>(start) % sizeof(Size)));
  call(count + 1, bytes, count);
  cuda_cub::throw_on_error(cuda_cub::synchronize(policy), "reduce_by_key: failed to synchronize");
  const Size runs = cuda_cub::get_value(policy, count);
  return ::cuda::std::make_pair(unique + runs, totals + runs);
}

} // namespace cuda_cub
THRUST_NAMESPACE_END

#include "../../../../primtune/detail/restore_macros.cuh"
#endif
#endif
