// An exponential moving average with a decay that varies, x[i] = decay[i] * x[i - 1] + input[i], as one scan of affine
// maps. It checks the result against a loop on the host, and prints how long the scan takes.
#include "affine.hpp"

#include <cub/device/device_scan.cuh>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1); // NOLINT(concurrency-mt-unsafe)
  }
}

// Scans in place, and gives the median time in microseconds.
float scan_on_gpu(std::vector<geo::Affine>& maps) {
  const auto items = static_cast<int>(maps.size());
  const size_t bytes = maps.size() * sizeof(geo::Affine);
  geo::Affine* in = nullptr;
  check(cudaMalloc(&in, 2 * bytes));
  geo::Affine* out = in + items;
  check(cudaMemcpy(in, maps.data(), bytes, cudaMemcpyHostToDevice));

  void* storage = nullptr;
  size_t storage_bytes = 0;
  check(cub::DeviceScan::InclusiveScan(storage, storage_bytes, in, out, geo::Compose{}, items));
  check(cudaMalloc(&storage, storage_bytes));

  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<float> milliseconds(201);
  for (float& time : milliseconds) {
    check(cudaEventRecord(start));
    check(cub::DeviceScan::InclusiveScan(storage, storage_bytes, in, out, geo::Compose{}, items));
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&time, start, stop));
  }
  check(cudaMemcpy(maps.data(), out, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(storage));
  check(cudaFree(in));
  std::sort(milliseconds.begin(), milliseconds.end());
  return 1000 * milliseconds[milliseconds.size() / 2];
}

} // namespace

int main() {
  std::vector<geo::Affine> maps(1 << 26);
  std::minstd_rand random; // NOLINT(cert-msc32-c, cert-msc51-cpp): each run has the same input
  std::uniform_real_distribution<float> unit;
  std::generate(maps.begin(), maps.end(), [&] { return geo::Affine{0.9F + (0.1F * unit(random)), unit(random)}; });
  std::vector<geo::Affine> scanned = maps;
  const float microseconds = scan_on_gpu(scanned);

  double average = 0;
  double worst = 0;
  for (size_t i = 0; i < maps.size(); ++i) {
    average = (maps[i].scale * average) + maps[i].shift;
    worst = std::max(worst, std::abs(scanned[i].shift - average));
  }
  std::printf("%zu items in %.1f us, largest error %.1e\n", maps.size(), microseconds, worst);
  return worst < 1e-4 ? 0 : 1;
}
