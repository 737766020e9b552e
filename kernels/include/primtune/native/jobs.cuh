// Makes a native job of a call's arguments. The adapters and the tuner's JIT builds both do it here, so that they
// compile the same kernels.
#pragma once

#include "../detail/spelling/iterators.cuh"
#include "../detail/spelling/operators.cuh"
#include "reduce_by_key.cuh"
#include "run_lengths.cuh"
#include "scan.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native {

// The kernels move items as bytes. A tuple of numbers passes this test, though it is not trivially copyable.
template <class T>
inline constexpr bool can_hold = sizeof(T) <= widest_item && ::cuda::std::is_trivially_copy_constructible_v<T> &&
                                 ::cuda::std::is_trivially_destructible_v<T>;

template <class T>
inline constexpr bool is_scalar<T, ::cuda::std::enable_if_t<detail::is_number<T>&& __is_class(T)>> = true;

// What a type is among the keys of class rows.
template <class T> using class_of = detail::if_t<can_hold<T>, any_of_width<width_of<T>>, detail::unmeasured>;

// Lengths are integers, and the narrow ones take no more work than an int does.
template <class T>
using length_class_of =
    detail::if_t<detail::is_integer<T>, any_of_width<(sizeof(T) < 4 ? 4 : sizeof(T))>, detail::unmeasured>;

template <bool IsBuiltIn, class Function> __host__ __device__ auto marked(Function function) {
  if constexpr (IsBuiltIn) {
    return BuiltIn<Function>{function};
  } else {
    return function;
  }
}

template <class T, class Op> __host__ __device__ auto folding(Op op) {
  return native::marked < detail::is_number<T> && detail::is_known_operator < Op, T >> (op);
}

template <class Key, class Equal> __host__ __device__ auto comparing(Equal equal) {
  return native::marked < detail::is_number<Key> && detail::is_plain_equality < Equal, Key >> (equal);
}

// The type that an exact row folds items as. CUB sums narrow integers as ints, but the bits that the output drops never
// reach those that it keeps.
template <class Accum, class Op, class In, class Out, class T = detail::shared_pointee_t<In, Out>>
using folded_t = detail::if_t<detail::are_same<Op, sum> && detail::are_same<Accum, int> && detail::is_integer<T> &&
                                  sizeof(T) < sizeof(int),
                              T, Accum>;

template <class T, class In, class Out, class Op, class Start>
__host__ __device__ auto scan_job(In in, Out out, Op op, Start start, unsigned long long items) {
  return Scan<T, In, Out, decltype(native::folding<T>(op)), Start>{in, out, native::folding<T>(op), start, items};
}

// A sum of equal integers needs only the length of each run.
template <class Accum, class Op, class Values>
inline constexpr bool counts_items =
    detail::is_constant_iterator<Values> && detail::is_integer<Accum> && detail::is_sum<Op, Accum>;

// Encode is such a sum.
template <class Key, class Value, class Keys, class Unique, class Values, class Totals, class Runs, class Equal,
          class Op, class Offset>
__host__ __device__ auto reduce_by_key_job(Keys keys, Unique unique, Values values, Totals totals, Runs runs,
                                           Equal equal, Op op, Offset items) {
  const auto equality = native::comparing<Key>(equal);
  using Equality = ::cuda::std::remove_const_t<decltype(equality)>;
  if constexpr (counts_items<Value, Op, Values>) {
    return RunLengths<Key, Keys, Equality, EncodedRuns<Value, Unique, Totals, Runs>, Offset>{
        keys, equality, {unique, totals, runs, static_cast<Value>(values[0])}, items};
  } else {
    return ReduceByKey<Key, Value, Keys, Unique, Values, Totals, Runs, Equality, decltype(native::folding<Value>(op)),
                       Offset>{keys, unique, values, totals, runs, equality, native::folding<Value>(op), items};
  }
}

template <class Key, class Length, class Keys, class Starts, class Lengths, class Runs, class Equal, class Offset>
__host__ __device__ auto non_trivial_runs_job(Keys keys, Starts starts, Lengths lengths, Runs runs, Equal equal,
                                              Offset items) {
  return RunLengths<Key, Keys, decltype(native::comparing<Key>(equal)), LongRuns<Length, Starts, Lengths, Runs>,
                    Offset>{keys, native::comparing<Key>(equal), {starts, lengths, runs}, items};
}

} // namespace primtune::native
// NOLINTEND(readability-redundant-typename)
