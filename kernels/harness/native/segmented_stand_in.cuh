// The native segmented reduction takes a stand-in as it takes an array.
#pragma once

#include "segmented_reduce.cuh"

namespace primtune::native {

template <class T, class Op, class Offset = offset32>
using segmented_stand_in_call = segmented_reduce_call<T, Op, Offset>;

} // namespace primtune::native
