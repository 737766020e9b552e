#pragma once

#include "types.cuh"

namespace primtune::detail {

// On built-in types these two give the same results, and std::plus is no device function without a flag.
template <class Op, class T> using native_op_t = if_t<::cuda::std::is_same_v<Op, std_plus<T>>, sum, Op>;

} // namespace primtune::detail
