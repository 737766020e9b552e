// CUB includes this in place of its own header. It matters where that header has the segmented sort too.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_radix_sort.cuh>

#include "../../../primtune/detail/build.cuh"

#if !PRIMTUNE_CCCL_HAS_SEGMENTED_HEADERS
#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/segmented_sort_adapter.cuh"

#include "../../../primtune/detail/restore_macros.cuh"
#endif
#endif
