// What primtune hands to NVRTC, put together so that clang-tidy can read it.
#include "cub/encode.cuh"
#include "cub/non_trivial_runs.cuh"
#include "cub/reduce_by_key.cuh"
#undef PRIMTUNE_BOUNDS
#include "cub/scan.cuh"

#include "common/harness.cuh"
#include "cub/entry.cuh"
#include "cub/runtime_delay.cuh"
#include "fixtures/encode.cuh"
#include "fixtures/non_trivial_runs.cuh"
#include "fixtures/reduce_by_key.cuh"
#include "fixtures/scan.cuh"

namespace primtune {
using kernel = scan_kernel<i32, sum>;
using model = reduce_by_key_model<i32, f32, sum>;
} // namespace primtune

PRIMTUNE_INIT
PRIMTUNE_VARIANT(fixed, with_delay<kernel::stock, runtime_fixed_delay>)
PRIMTUNE_VARIANT(exponential, with_delay<kernel::stock, runtime_exponential_delay>)

#include "fixtures/entry.cuh"
