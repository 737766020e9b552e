// A segmented reduction's arguments, and what CUB makes of them.
#pragma once

#include "../items.cuh"

namespace primtune::native::reduction {

// In the place of an initial value: what an empty segment gives. The others start from their first item.
template <class T> struct OnlyIfEmpty {
  T value;
};
template <class Init> inline constexpr bool is_only_if_empty = false;
template <class T> inline constexpr bool is_only_if_empty<OnlyIfEmpty<T>> = true;

// Whether the items have their places as keys, which a total then counts from its segment's start.
template <class In, class Index> inline constexpr bool has_places = false;

// The array that is worth prefetching.
template <class In> struct ItemsUnder : ArrayUnder<In> {};

// In the place of offsets, where the segments have one size and follow each other.
struct Multiples {
  int size;
  int first;

  PRIMTUNE_DEVICE long operator[](long number) const { return (first + number) * size; }
};
template <class Offsets> inline constexpr bool are_multiples = false;
template <> inline constexpr bool are_multiples<Multiples> = true;

template <bool IsWide> struct Unsigned {
  using type = unsigned;
};
template <> struct Unsigned<true> {
  using type = unsigned long long;
};

// Items are converted to `T` and folded, and offsets are converted to `Index`.
template <class T, class Index, class In, class Out, class Begins, class Ends, class Op, class Init> struct Reduction {
  using Total = T;
  using Input = In;
  using Offset = Index;
  static constexpr bool has_one_size = are_multiples<Begins>;
  // With one size, CUB leaves such keys as they are.
  static constexpr bool keys_are_places = has_places<In, Index> && !has_one_size;
  // NOLINTNEXTLINE(readability-redundant-typename): users have C++17
  using Length = typename Unsigned<(sizeof(Index) > 4 && !has_one_size)>::type;

  // `primtune record` looks for the offsets at the start.
  Begins begins;
  Ends ends;
  In in;
  Out out;
  Op op;
  Init init;

  struct Segment {
    Index begin;
    Length length;
  };

  // One that ends before it begins is empty.
  PRIMTUNE_DEVICE Segment segment(long number) {
    const auto begin = static_cast<Index>(begins[number]);
    const auto end = static_cast<Index>(ends[number]);
    return {begin, end > begin ? static_cast<Length>(end) - static_cast<Length>(begin) : 0};
  }

  // The operands are copies that may be changed, as CUB's are.
  PRIMTUNE_DEVICE T fold(T earlier, T later) { return op(earlier, later); }

  PRIMTUNE_DEVICE void write(long number, [[maybe_unused]] Index begin, T total) {
    if constexpr (keys_are_places) {
      total.key -= begin;
    }
    if constexpr (is_only_if_empty<Init>) {
      *(out + number) = total;
    } else {
      Init first = init;
      *(out + number) = op(first, total);
    }
  }

  PRIMTUNE_DEVICE void write_empty(long number) {
    if constexpr (is_only_if_empty<Init>) {
      *(out + number) = init.value;
    } else {
      *(out + number) = init;
    }
  }
};

} // namespace primtune::native::reduction
