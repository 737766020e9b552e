// The size classes of each primitive's calls, and their arguments, in CUB's order, as a native job.
#pragma once

#include "../native/reduce_by_key.cuh"
#include "../native/run_lengths.cuh"
#include "../native/scan.cuh"
#include "../tuning_native.cuh"
#include "native_op.cuh"
#include "size_classes.cuh"

namespace primtune::native::scan {

struct job {
  static constexpr Queueing cubs_queueing = PRIMTUNE_CCCL_SCAN_OVERLAPS ? Queueing::overlapped : Queueing::in_turn;

  template <class Offset, class T, class Op, class Init>
  static auto of(Offset items, const T* in, T* out, Op /*op*/, Init initial) {
    if constexpr (::cuda::std::is_same_v<Init, cub::NullType>) {
      return Scan<T, detail::native_op_t<Op, T>, Inclusive, Offset>{in, out, {}, items};
    } else {
      return Scan<T, detail::native_op_t<Op, T>, Init, Offset>{in, out, initial, items};
    }
  }
};

} // namespace primtune::native::scan

namespace primtune::native::encode {

struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  template <class Offset, class Key, class Ones, class Length, class Count, class Equality, class Op>
  static RunLengths<Key, EncodedRuns<Key, Length, Count>, Offset> of(Offset items, const Key* keys, Key* unique,
                                                                     Ones /*ones*/, Length* lengths, Count* runs,
                                                                     Equality /*equal*/, Op /*sum*/) {
    return {keys, {unique, lengths, runs}, items};
  }
};

} // namespace primtune::native::encode

namespace primtune::native::non_trivial_runs {

struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  template <class Offset, class Key, class Start, class Length, class Count, class Equality>
  static RunLengths<Key, LongRuns<Start, Length, Count>, Offset> of(Offset items, const Key* keys, Start* starts,
                                                                    Length* lengths, Count* runs, Equality /*equal*/) {
    return {keys, {starts, lengths, runs}, items};
  }
};

} // namespace primtune::native::non_trivial_runs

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
