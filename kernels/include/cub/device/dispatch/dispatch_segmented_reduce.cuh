// CUB includes this in place of its own header. It sends the segmented reductions that have a row to that row.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_segmented_reduce.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/segmented_reduce_adapter.cuh"

#include "../../../primtune/detail/restore_macros.cuh"
#endif
