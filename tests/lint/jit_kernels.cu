// What primtune hands to NVRTC, put together so that clang-tidy can read it.
#include "cub/encode.cuh"
#include "cub/non_trivial_runs.cuh"
#include "cub/reduce_by_key.cuh"
#undef PRIMTUNE_BOUNDS
#include "cub/scan.cuh"

#include "common/harness.cuh"
#include "cub/runtime_delay.cuh"
#include "fixtures/non_trivial_runs.cuh"
#include "fixtures/reduce_by_key.cuh"
#include "fixtures/scan.cuh"

namespace primtune {
using variant = scan_kernel<i32, sum>::with<with_runtime_delay<scan_kernel<i32, sum>::stock>>;
using model = reduce_by_key_model<i32, f32, sum>;
} // namespace primtune

#include "cub/entry.cuh"
#include "fixtures/entry.cuh"
