// Makes a native job of the arguments of a scan by key, for the adapter and for the tuner's JIT builds.
#pragma once

#include "../jobs.cuh"
#include "kernel.cuh"
#include "numbering.cuh"

namespace primtune::native {

template <class Key, class Value, class Keys, class Values, class Out, class Equal, class Op, class Init>
__host__ __device__ auto scan_by_key_job(Keys keys, Values values, Out out, Equal equal, Op op, Init initial,
                                         unsigned long long items) {
  using Equality = decltype(native::comparing<Key>(equal));
  using Operator = decltype(native::folding<Value>(op));
  using Job =
      detail::if_t<counts_items<Value, Op, Values>, NumberRuns<Key, Value, Keys, Values, Out, Equality, Operator, Init>,
                   ScanByKey<Key, Value, Keys, Values, Out, Equality, Operator, Init>>;
  return Job{keys, values, out, native::comparing<Key>(equal), native::folding<Value>(op), initial, items};
}

} // namespace primtune::native
