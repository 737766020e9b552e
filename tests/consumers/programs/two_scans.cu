// A whole program for `primtune inspect` to read. It is never run.
#include <cub/device/device_scan.cuh>

#include <functional>

int main() {
  size_t bytes = 0;
  int* integers = nullptr;
  float* floats = nullptr;
  CUB_NS_QUALIFIER::DeviceScan::InclusiveSum(nullptr, bytes, integers, integers, 9);
  CUB_NS_QUALIFIER::DeviceScan::ExclusiveScan(nullptr, bytes, floats, floats, std::plus<float>{}, 0.0F, 9L);
}
