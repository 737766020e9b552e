// How a segmented radix sort is tried. One on DoubleBuffers would overwrite its input, so every trial sorts as the
// overloads for pointers do: from the current halves into scratch, with the same kernels.
#pragma once

#include "../own/segmented_sort.cuh"
#include "trial.cuh"

namespace primtune::trial {

template <class Passes, class Order, class Key, class Value, class Offsets>
struct operation<own::segmented_sort<Passes, Order, Key, Value, Offsets>> {
  using Call = own::segmented_sort<Passes, Order, Key, Value, Offsets>;
  using Arguments = segmented_sort::arguments<Key, Value, Offsets>;

  static constexpr const char* stem = "segmented_sort";
  static constexpr int first_width = Call::key_width;
  static constexpr int second_width = Call::value_width;
  static constexpr bool rounds = false;
  // A policy's kernel has Thrust's iterators as pointers, and `record` would take it for another call than stock's.
  static constexpr bool takes_policies =
      segmented_sort::takes_policies<Key, Value, Order, Offsets> && ::cuda::std::is_pointer_v<Offsets>;

  using outputs = detail::types<Key, Value>;
  using job = typename Call::job;

  template <class Function, class Count>
  static cudaError_t with_scratch(Function function, void* const* scratch, Count segments, Arguments call) {
    cub::DoubleBuffer<Key> keys(call.keys->Current(), static_cast<Key*>(scratch[0]));
    cub::DoubleBuffer<Value> values(call.values->Current(), static_cast<Value*>(scratch[1]));
    call.keys = &keys;
    call.values = &values;
    call.may_overwrite = false;
    return function(segments, call);
  }

  // CUB swaps the halves that it is given, even in a capture that is never launched.
  template <class Stock, class Rows, class Count>
  static cudaError_t through_cub(void* storage, size_t& bytes, Count items, cudaStream_t stream, Count segments,
                                 Arguments call) {
    cub::DoubleBuffer<Key> keys = *call.keys;
    cub::DoubleBuffer<Value> values = *call.values;
    call.keys = &keys;
    call.values = &values;
    return Stock::template run<Rows>(storage, bytes, items, stream, segments, call);
  }
};

} // namespace primtune::trial
