// What primtune hands to NVRTC for the native scan by key, put together so that clang-tidy can read it.
#include "native/scan_by_key_stand_in.cuh"

namespace primtune::native {
using jit_call = scan_by_key_stand_in_call<i32, constant<i32>, sum>;
} // namespace primtune::native

PRIMTUNE_VARIANT(variant, 128, 32, 1, 32, 0, 200)
