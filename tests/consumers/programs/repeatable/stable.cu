// Scans that ask CCCL 3.5 for run-to-run determinism, for logging_runtime.cpp.
#include "../launches.hpp"

#include <cub/device/device_scan.cuh>

#if CUB_VERSION >= 300500
extern "C" cudaError_t cudaMallocAsync(void** memory, size_t /*bytes*/, cudaStream_t /*stream*/) {
  *memory = of<char>();
  return cudaSuccess;
}
extern "C" cudaError_t cudaFreeAsync(void* /*memory*/, cudaStream_t /*stream*/) { return cudaSuccess; }
extern "C" cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute /*which*/, int /*value*/) {
  return cudaSuccess;
}

namespace {

const auto stable = cuda::execution::require(cuda::execution::determinism::run_to_run);

bool sums_from_a_future() {
  std::printf("call a future behind a const pointer\n");
  const cub::FutureValue<float, const float*> start(of<float>());
  return cub::DeviceScan::ExclusiveScan(of<float>(), of<float>(), cuda::std::plus<>{}, start, many, stable) ==
         cudaSuccess;
}

template <class T> bool sums(const char* name, int items) {
  std::printf("call %s\n", name);
  return cub::DeviceScan::InclusiveSum(of<T>(), of<T>(), items, stable) == cudaSuccess;
}

} // namespace

int main() {
  // The public call allocates all that it needs.
  const auto with_storage = [](void* storage, size_t& bytes) {
    return cub::detail::scan::dispatch<cub::ForceInclusive::No, true>(
        storage, bytes, of<float>(), of<float>(), cuda::std::plus<>{}, cub::NullType{}, many - 1U, nullptr);
  };
  make("too little storage", with_storage, 32768);
  CALL("not asking", cub::DeviceScan::InclusiveSum, of<float>(), of<float>(), many + 1);
  const bool all_ran = sums<float>("in stock's class", many + 1) && sums<float>("in a policy's class", 2 * many) &&
                       sums<double>("a plain row", many) && sums_from_a_future();
  return all_ran ? 0 : 1;
}
#endif
