// Compiled with a user's flags, never run: its text and its code objects say what their build sees.
#if __cplusplus < 201703L
#error "the rows need C++17: add -std=c++17"
#endif

#include <chrono>
#include <iostream>

#include <rocprim/device/device_scan.hpp>
#include <rocprim/rocprim_version.hpp>

#include "consumer/probe_text.hpp"

__global__ void primtune_probe_kernel() {}

const char* primtune_probe() {
  return PRIMTUNE_PROBE_TEXT(PRIMTUNE_VALUE(ROCPRIM_VERSION_MAJOR) "." PRIMTUNE_VALUE(
                                 ROCPRIM_VERSION_MINOR) "." PRIMTUNE_VALUE(ROCPRIM_VERSION_PATCH),
                             "");
}
