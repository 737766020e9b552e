// What primtune hands to hipcc, put together so that clang-tidy can read it and the adapters.
#include "rocprim/consumer/encode.hpp"
#include "rocprim/consumer/reduce_by_key.hpp"
#include "rocprim/consumer/scan.hpp"

namespace primtune {
constexpr std::array calls{call_scan<i32, sum, exclusive>, call_encode<i32, i32>, call_reduce_by_key<i32, f32, sum>};
} // namespace primtune

#include "consumer/entry.cuh"
