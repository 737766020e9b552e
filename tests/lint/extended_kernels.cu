// The extended suite's kernels and fixtures, put together so that clang-tidy can read them.
#include "cub/flagged.cuh"
#include "cub/scan_by_key_stand_in.cuh"
#include "cub/select.cuh"
#include "cub/unique.cuh"
#include "cub/unique_by_key.cuh"
#include "cub/unique_by_key_stand_in.cuh"
#include "cub/unique_stand_in.cuh"

#include "cub/segmented_reduce.cuh"
#undef PRIMTUNE_KERNELS
#include "cub/segmented_stand_in.cuh"
#undef PRIMTUNE_KERNELS
#include "cub/segmented_sort.cuh"
#undef PRIMTUNE_KERNELS
#undef PRIMTUNE_SHARED_KERNELS
#include "cub/reduce.cuh"

#include "fixtures/flagged.cuh"
#include "fixtures/reduce.cuh"
#include "fixtures/scan_by_key.cuh"
#include "fixtures/segmented_reduce.cuh"
#include "fixtures/segmented_sort.cuh"
#include "fixtures/unique.cuh"
#include "fixtures/unique_by_key.cuh"

namespace primtune {
using kernel = reduce_kernel<f32, sum>;
using model = segmented_sort_model<f32, i64>;
} // namespace primtune

PRIMTUNE_SHARED_KERNELS
PRIMTUNE_PASSES(stock, kernel::stock)

#include "fixtures/segmented_entry.cuh"
