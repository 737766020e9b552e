// Makes a compaction of a call's arguments. The adapters and the tuner's JIT builds both do it here, so that they
// compile the same kernels.
#pragma once

#include "../jobs.cuh"
#include "kernel.cuh"

namespace primtune::native::selection {

template <class Kind> inline constexpr bool is_wide_count = false;
template <class T> inline constexpr bool is_wide_count<counting<T>> = detail::is_integer<T> && sizeof(T) > 1;

template <class Iterator>
inline constexpr bool is_made_of_places<Iterator, ::cuda::std::enable_if_t<is_wide_count<detail::kind_t<Iterator>>>> =
    true;

template <class Key, class Predicate> __host__ __device__ auto where(Predicate predicate) {
  constexpr bool is_harmless = detail::is_number<Key> && detail::are_same<Predicate, IsSet>;
  return Where<decltype(native::marked<is_harmless>(predicate))>{native::marked<is_harmless>(predicate)};
}

template <class Key, class Value, class Keys, class Unique, class Values, class Kept, class Count, class Equal,
          class Offset>
__host__ __device__ auto unique_by_key_job(Keys keys, Values values, Unique unique, Kept kept, Count count, Equal equal,
                                           Offset items) {
  using Rule = FirstOfRun<decltype(native::comparing<Key>(equal))>;
  return Compaction<Key, Value, Keys, Unique, Values, Kept, Count, Rule, Offset>{
      keys, unique, values, kept, count, Rule{native::comparing<Key>(equal)}, items};
}

template <class Key, class Keys, class Unique, class Count, class Equal>
__host__ __device__ auto unique_job(Keys keys, Unique unique, Count count, Equal equal, u64 items) {
  return selection::unique_by_key_job<Key, None>(keys, None{}, unique, None{}, count, equal, items);
}

template <class Item, class In, class Out, class Count, class Predicate>
__host__ __device__ auto select_job(In in, Out out, Count count, Predicate predicate, u64 items) {
  using Rule = decltype(selection::where<Item>(predicate));
  return Compaction<Item, None, In, Out, None, None, Count, Rule, u64>{
      in, out, {}, {}, count, selection::where<Item>(predicate), items};
}

template <class Flag, class Item, class Flags, class In, class Out, class Count, class Predicate>
__host__ __device__ auto flagged_job(Flags flags, In in, Out out, Count count, Predicate predicate, u64 items) {
  using Rule = decltype(selection::where<Flag>(predicate));
  return Compaction<Flag, Item, Flags, None, In, Out, Count, Rule, u64>{
      flags, {}, in, out, count, selection::where<Flag>(predicate), items};
}

} // namespace primtune::native::selection
