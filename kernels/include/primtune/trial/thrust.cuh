// Thrust's own kernel for a reduce_by_key that is tried. It takes no policy.
#pragma once

#include "keyed.cuh"

namespace primtune::trial {

template <> struct keyed_dispatch<own::thrusts_api> {
  // Scratch has a wide count of runs, whatever the width of Thrust's.
  template <class Size> static i64* runs_of(i64* scratch) { return scratch; }
  template <class Size> static Size* runs_of(reduce_by_key::run_count runs) { return static_cast<Size*>(runs.address); }

  template <class Size, class Rows, class Accum, class Keys, class Unique, class Values, class Totals, class Count,
            class Equality, class Op>
  static cudaError_t run(void* storage, size_t& bytes, i64 items, cudaStream_t stream, Keys keys, Unique unique,
                         Values values, Totals totals, Count count, Equality equality, Op op) {
    const auto runs = runs_of<Size>(count);
    return THRUST_NS_QUALIFIER::cuda_cub::__reduce_by_key::doit_step<
        Keys, Values, Unique, Totals, decltype(runs_of<Size>(count)), Equality, Op, Size>(
        storage, bytes, keys, values, unique, totals, runs, equality, op, static_cast<Size>(items), stream);
  }
};

} // namespace primtune::trial
