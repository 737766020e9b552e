// What the consumer's calls share.
#pragma once

#include "../common/arguments.hpp"

#include <primtune/detail/types.cuh>

namespace primtune {

using call_function = cudaError_t (*)(const Call& call, void* storage, size_t& bytes, cudaStream_t stream);

template <class Offset> using item_count_t = detail::if_t<::cuda::std::is_same_v<Offset, offset32>, int, i64>;

} // namespace primtune
