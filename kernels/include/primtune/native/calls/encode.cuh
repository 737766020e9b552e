#pragma once

#include "reduce_by_key.cuh"

namespace primtune::native::encode {

// CUB's encode is a reduction by key over a constant iterator.
template <class... Types> struct job : reduce_by_key::job<Types...> {};

} // namespace primtune::native::encode
