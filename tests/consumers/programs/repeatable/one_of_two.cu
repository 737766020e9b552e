// Compiled twice, with different macros and names for ENTRY, and linked for logging_runtime.cpp.
#include "../launches.hpp"

#include <cub/device/device_scan.cuh>
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>

struct Pool {
  using value_type = char;

  static char* allocate(std::ptrdiff_t /*bytes*/) { return of<char>(); }
  static void deallocate(char* /*memory*/, size_t /*bytes*/) {}
};

void ENTRY(const std::string& unit) {
  CALL(unit + " CUB", cub::DeviceScan::InclusiveSum, of<float>(), of<float>(), many + 1);
  Pool pool;
  std::printf("call %s Thrust\n", unit.c_str());
  thrust::inclusive_scan(thrust::cuda::par_nosync(pool), of<float>(), of<float>() + many + 1, of<float>());
}

#ifdef PRIMTUNE_REPEATABLE
void without_the_macro(const std::string& unit);

int main() {
  ENTRY("with");
  without_the_macro("without");
}
#endif
