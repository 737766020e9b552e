// An ordinary CUB program. Only its build knows about primtune.
#include <cub/device/device_scan.cuh>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>

namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    std::exit(EXIT_FAILURE);
  }
}

} // namespace

int main() {
  constexpr int count = 1 << 20;
  float* values = nullptr;
  check(cudaMallocManaged(&values, count * sizeof(float)));
  std::fill_n(values, count, 1.0F);

  void* storage = nullptr;
  std::size_t bytes = 0;
  check(cub::DeviceScan::InclusiveScan(storage, bytes, values, values, std::plus<float>{}, count));
  check(cudaMalloc(&storage, bytes));
  check(cub::DeviceScan::InclusiveScan(storage, bytes, values, values, std::plus<float>{}, count));
  check(cudaDeviceSynchronize());

  std::printf("%d ones add up to %.0f\n", count, values[count - 1]);
  check(cudaFree(storage));
  check(cudaFree(values));
}
