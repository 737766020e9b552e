// What primtune hands to hiprtc, put together so that clang-tidy can read it.
#include "rocprim/encode.hpp"
#include "rocprim/reduce_by_key.hpp"
#include "rocprim/scan.hpp"

#include "fixtures/scan.cuh"

namespace primtune {
using kernels = scan_kernels<i32, sum>;
using stock = kernels::stock;
} // namespace primtune

PRIMTUNE_VARIANT(stock)

void instantiate_keyed() {
  using kernels = primtune::encode_kernels<primtune::i32, primtune::i32>;
  kernels::instantiate<kernels::stock>();
}
