// What primtune hands to NVRTC for the native selection, put together so that clang-tidy can read it.
#include "native/flagged.cuh"
#include "native/select.cuh"
#include "native/unique_by_key_stand_in.cuh"
#include "native/unique_stand_in.cuh"

namespace primtune::native {
using jit_call = unique_by_key_stand_in_call<i8, stand_in<any32, work::gather>, offset64>;
} // namespace primtune::native

PRIMTUNE_VARIANT(variant, 128, 16, 2, 32, 0, 200)
