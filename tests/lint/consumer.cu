// What primtune hands to nvcc, put together so that clang-tidy can read it and the adapters.
#define PRIMTUNE_NATIVE

#include "consumer/encode.cuh"
#include "consumer/flagged.cuh"
#include "consumer/non_trivial_runs.cuh"
#include "consumer/reduce.cuh"
#include "consumer/reduce_by_key.cuh"
#include "consumer/scan.cuh"
#include "consumer/scan_by_key.cuh"
#include "consumer/scan_by_key_stand_in.cuh"
#include "consumer/segmented_reduce.cuh"
#include "consumer/segmented_sort.cuh"
#include "consumer/segmented_sort_by_size.cuh"
#include "consumer/segmented_stand_in.cuh"
#include "consumer/select.cuh"
#include "consumer/unique.cuh"
#include "consumer/unique_by_key.cuh"
#include "consumer/unique_by_key_stand_in.cuh"
#include "consumer/unique_stand_in.cuh"

namespace primtune {
constexpr std::array calls{call_scan<i32, sum, exclusive, offset32>, call_encode<i32, i64, offset32>};
} // namespace primtune

#include "consumer/entry.cuh"
