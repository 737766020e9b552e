// The arguments of CUB's call, in its order, as a native job.
#pragma once

#include "../../detail/native_op.cuh"
#include "../reduce_by_key.cuh"
#include "single_pass.cuh"

namespace primtune::native::reduce_by_key {

struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  template <class Offset, class Key, class Value, class Count, class Equality, class Op>
  static ReduceByKey<Key, Value, detail::native_op_t<Op, Value>, Count, Offset>
  of(Offset items, const Key* keys, Key* unique, const Value* values, Value* aggregates, Count* runs,
     Equality /*equal*/, Op /*op*/) {
    return {keys, values, unique, aggregates, runs, items};
  }
};

} // namespace primtune::native::reduce_by_key
