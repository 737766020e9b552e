// What primtune hands to NVRTC for the native segmented reduction, put together so that clang-tidy can read it.
#include "native/segmented_stand_in.cuh"

namespace primtune::native {
using jit_call = segmented_stand_in_call<stand_in<any32, work::gather>, sum, offset64>;
} // namespace primtune::native

PRIMTUNE_REDUCTION(variant, 256, 9, 8, 2, 0, 1, 1, 1)
