// The real one needs CUB's device code. The references take only these names from it.
#pragma once

#include <primtune/detail/types.cuh>

namespace primtune {

struct argmin {};
struct argmax {};

namespace detail {

template <class T> struct indexed_value {
  int key;
  T value;
};

template <class Op>
inline constexpr bool finds_index = ::cuda::std::is_same_v<Op, argmin> || ::cuda::std::is_same_v<Op, argmax>;
template <class T, class Op> using total_t = if_t<finds_index<Op>, indexed_value<T>, T>;

} // namespace detail
} // namespace primtune
