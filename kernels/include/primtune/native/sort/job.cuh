// A call's types as the sort's kernels take them. The adapters and the tuner's JIT builds both go through it.
#pragma once

#include "../../detail/types.cuh"
#include "pairs.cuh"

namespace primtune::native {

template <class Key>
inline constexpr sort::Number number_of =
    !::cuda::std::is_integral_v<Key> ? sort::Number::floating
                                     : (::cuda::std::is_signed_v<Key> ? sort::Number::integer : sort::Number::natural);

struct NoValues;

template <class Value> inline constexpr int bytes_of_value = sizeof(Value);
template <> inline constexpr int bytes_of_value<NoValues> = 0;

// Its types are in the name of the kernel that reads the offsets, where `primtune inspect` finds them.
template <class Key, class Value, bool IsDescending, class Begins, class Ends> struct SegmentedSort {
  using Pairs = sort::Pairs<sizeof(Key), number_of<Key>, bytes_of_value<Value>, IsDescending>;

  Begins begins;
  Ends ends;
};

} // namespace primtune::native
