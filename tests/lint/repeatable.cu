// For clang-tidy: the headers as a build with the guarantee has them.
#define PRIMTUNE_REPEATABLE
#define PRIMTUNE_ANY_CCCL

#include <cub/device/device_scan.cuh>

cudaError_t sum(void* storage, size_t& bytes, float* items) {
  return cub::DeviceScan::InclusiveSum(storage, bytes, items, items, 9);
}
