// What primtune hands to NVRTC for the native sort, put together so that clang-tidy can read it.
#include "common/types.cuh"
#include "native/segmented_sort.cuh"

namespace primtune::native {
using jit_call = segmented_sort_call<f32, i64>;
} // namespace primtune::native

PRIMTUNE_VARIANT(variant, 256, 16, 3, 16, 32, 512)
