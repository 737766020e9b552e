// How a segmented radix sort is known to its own rows. calls.cuh says what a key may hold.
#pragma once

#include "../detail/sort_call.cuh"
#include "calls.cuh"

namespace primtune::own {

// `Passes` is what the native sort must do as CUB's does.
template <class Passes, class Order, class Key, class Value, class Offsets> struct segmented_sort {
  using type = segmented_sort;
#ifdef PRIMTUNE_NATIVE
  using job = native::segmented_sort::job<Passes, detail::are_same<Order, descending>, Offsets>;
#else
  using job = void;
#endif

  // These are 0 for types that the native sort cannot take. It moves a value as one word.
  static constexpr int key_width = detail::is_number<Key> && !detail::are_same<Key, bool> ? sizeof(Key) : 0;
  static constexpr bool is_a_word =
      ::cuda::std::is_trivially_copyable_v<Value> && (sizeof(Value) & (sizeof(Value) - 1)) == 0;
  static constexpr int value_width = is_a_word && !detail::are_same<Value, cub::NullType> ? sizeof(Value) : 0;

  static constexpr u64 key = own::mixed(segmented_sort_api, key_width, value_width, item_kind<Key>, item_kind<Value>,
                                        iterator_kind<Offsets>, detail::are_same<Order, descending>);
};

// Rows that leave a call of fewer than `From` segments to stock.
template <int From, class Rows> struct from_segments {};

template <class Rows> struct by_segments {
  using type = Rows;
};
template <int From, class Rows> struct by_segments<detail::from_size<From, Rows>> {
  using type = from_segments<From, Rows>;
};
#ifdef PRIMTUNE_NATIVE
template <int Arch, int By, class... Classes> struct by_segments<detail::class_table<Arch, By, Classes...>> {
  using type = detail::class_table<Arch, 1, Classes...>;
};
// The rows behind size classes are not told the count of segments, so stock takes their place.
template <class Job, class... Tables, class Otherwise>
struct by_segments<detail::classed<Job, detail::rows<Tables...>, Otherwise>> {
  using type = detail::classed<Job, detail::rows<typename by_segments<Tables>::type...>, detail::rows<>>;
};
#endif

// CUB's kernels are not told the count of items, so `record` knows only that of the segments.
template <class... Types> struct sizing<segmented_sort<Types...>> {
  template <class Rows> using rows = typename by_segments<Rows>::type;

  template <class Count, class Arguments> static Count of(Count /*items*/, Count segments, const Arguments& /*call*/) {
    return segments;
  }
};

} // namespace primtune::own

namespace primtune::detail {

template <int From, class Rows> struct by_rows<own::from_segments<From, Rows>> {
  template <class Cub, class Count, class Arguments>
  CUB_RUNTIME_FUNCTION static cudaError_t run(Cub through_cub, void* storage, size_t& bytes, Count items,
                                              cudaStream_t /*stream*/, Count segments, const Arguments& /*call*/) {
    return segments < Count{From} ? through_cub(rows<>{}, storage, bytes, items)
                                  : through_cub(Rows{}, storage, bytes, items);
  }
};

} // namespace primtune::detail
