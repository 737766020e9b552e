// Compiled with a user's flags, never run: its text says what their build sees.
#include <cub/device/dispatch/dispatch_scan.cuh>

#include "consumer/probe_text.hpp"

const char* primtune_probe() {
  return PRIMTUNE_PROBE_TEXT(PRIMTUNE_VALUE(CUB_VERSION), PRIMTUNE_VALUE(__CUDA_ARCH_LIST__));
}
