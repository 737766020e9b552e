// Compiled with a user's flags, never run: its text says what their build sees.
#include <cub/device/dispatch/dispatch_scan.cuh>

#ifndef PRIMTUNE_ROWS_DIGEST
#define PRIMTUNE_ROWS_DIGEST "absent"
#endif
#ifdef PRIMTUNE_DISABLE
#define PRIMTUNE_SWITCH "off"
#elif defined(PRIMTUNE_ANY_CCCL)
#define PRIMTUNE_SWITCH "any"
#else
#define PRIMTUNE_SWITCH "on"
#endif
#define PRIMTUNE_QUOTE(...) #__VA_ARGS__
#define PRIMTUNE_VALUE(...) PRIMTUNE_QUOTE(__VA_ARGS__)

const char* primtune_probe() {
  return "primtune-probe;" PRIMTUNE_VALUE(CUB_VERSION) ";" PRIMTUNE_VALUE(__CUDA_ARCH_LIST__) ";" PRIMTUNE_ROWS_DIGEST
                                                                                              ";" PRIMTUNE_SWITCH ";";
}
