// What primtune hands to NVRTC for a native kernel, put together so that clang-tidy can read it.
#include "native/encode.cuh"
#include "native/non_trivial_runs.cuh"
#include "native/reduce_by_key.cuh"
#include "native/scan.cuh"

namespace primtune::native {
using jit_call = encode_call<i8, i32>;
} // namespace primtune::native

PRIMTUNE_VARIANT(variant, 128, 32, 8, 32, 0, 200)
