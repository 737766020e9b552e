// What the consumer's calls share.
#pragma once

#include "../common/arguments.hpp"

#include <primtune/detail/types.cuh>

#include <array>

namespace primtune {

using stream_type = cudaStream_t;

template <auto... Calls>
cudaError_t call_one_of(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  return std::array{Calls...}.at(call.stand_in)(call, storage, bytes, stream);
}

template <class Offset> using item_count_t = detail::if_t<::cuda::std::is_same_v<Offset, offset32>, int, i64>;

} // namespace primtune
