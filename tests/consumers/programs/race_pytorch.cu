// Times the two builds of as_pytorch.cu in turn. Exits 0 if their results are equal, no call is over 3% slower than
// stock, and they are faster on the whole.
#include "as_pytorch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr std::int64_t scanned = (std::int64_t{5} << 29) + 3; // two chunks and a half
constexpr std::int64_t encoded = std::int64_t{1} << 28;

void require(bool holds) {
  if (!holds || cudaGetLastError() != cudaSuccess) {
    std::puts("a call failed");
    std::exit(1); // NOLINT(concurrency-mt-unsafe)
  }
}

__device__ int small_hash(std::int64_t index) {
  const auto mixed = static_cast<std::uint64_t>(index) * 0x9E3779B97F4A7C15ULL;
  return static_cast<int>(((mixed ^ (mixed >> 29U)) * 0xBF58476D1CE4E5B9ULL) >> 58U);
}

// Differences, whose sums are exact in any order; or keys whose runs have up to 16 items.
template <class T> __global__ void fill(T* input, std::int64_t items, bool as_keys) {
  for (std::int64_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < items; i += std::int64_t{gridDim.x} * blockDim.x) {
    const std::int64_t half = i % 16 < small_hash(i / 16) % 16 ? 0 : 1;
    input[i] = static_cast<T>(as_keys ? small_hash((i / 16 * 2) + half) : small_hash(i + 1) - small_hash(i));
  }
}

__global__ void add_checksum(const unsigned char* bytes, std::int64_t count, unsigned long long* sum) {
  unsigned long long own = 0;
  for (std::int64_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < count; i += std::int64_t{gridDim.x} * blockDim.x) {
    own += bytes[i] * ((static_cast<unsigned long long>(i) * 0x9E3779B97F4A7C15ULL) | 1U);
  }
  atomicAdd(sum, own);
}

struct Side {
  bool (*run)(Operation, const Tensors&, std::int64_t);
  unsigned long long checksum = 0;
  std::vector<float> milliseconds;
};

unsigned long long checksum_of(Side& side, Operation operation, const Tensors& tensors, std::int64_t items,
                               std::int64_t bytes) {
  constexpr std::int64_t count_bytes = (encoded + 1) * sizeof(std::int64_t);
  cudaMemset(tensors.output, 0, bytes);
  cudaMemset(tensors.counts, 0, count_bytes);
  require(side.run(operation, tensors, items));
  auto* sum = static_cast<unsigned long long*>(tensors.scratch);
  cudaMemset(sum, 0, sizeof(*sum));
  add_checksum<<<4096, 256>>>(static_cast<unsigned char*>(tensors.output), bytes, sum);
  add_checksum<<<4096, 256>>>(reinterpret_cast<unsigned char*>(tensors.counts), count_bytes, sum);
  unsigned long long checksum = 0;
  cudaMemcpy(&checksum, sum, sizeof(checksum), cudaMemcpyDeviceToHost);
  return checksum;
}

// Stock's time over the tuned one, or 0 if their results differ.
template <class T> double race(const char* name, Operation operation, void* input, const Tensors& tensors) {
  const bool is_encode = operation >= Operation::unique_i8;
  const std::int64_t items = is_encode ? encoded : scanned;
  fill<<<4096, 256>>>(static_cast<T*>(input), items + 1, is_encode);
  std::array<Side, 2> sides{Side{run_stock, 0, {}}, Side{run_tuned, 0, {}}};
  for (Side& side : sides) {
    side.checksum = checksum_of(side, operation, tensors, items, items * static_cast<std::int64_t>(sizeof(T)));
  }
  std::array<cudaEvent_t, 2> marks{};
  std::for_each(marks.begin(), marks.end(), [](cudaEvent_t& mark) { cudaEventCreate(&mark); });
  for (int sample = 0; sample < 22; ++sample) {
    Side& side = sides.at(sample % 2);
    cudaEventRecord(marks[0]);
    require(side.run(operation, tensors, items));
    cudaEventRecord(marks[1]);
    cudaEventSynchronize(marks[1]);
    cudaEventElapsedTime(&side.milliseconds.emplace_back(), marks[0], marks[1]);
  }
  const auto median = [](Side& side) {
    std::sort(side.milliseconds.begin(), side.milliseconds.end());
    return side.milliseconds[side.milliseconds.size() / 2];
  };
  const bool agree = sides[0].checksum == sides[1].checksum && sides[0].checksum != 0;
  const double speedup = median(sides[0]) / median(sides[1]);
  std::printf("%-12s stock %7.3f ms, tuned %7.3f ms, %.3fx, %s\n", name, median(sides[0]), median(sides[1]), speedup,
              agree ? "equal" : "DIFFERENT");
  return agree ? speedup : 0;
}

} // namespace

int main() {
  void* input = nullptr;
  Tensors tensors{nullptr, nullptr, nullptr, nullptr, std::size_t{1} << 28U};
  require(cudaMalloc(&input, (scanned + 1) * sizeof(double)) == cudaSuccess &&
          cudaMalloc(&tensors.output, scanned * sizeof(double)) == cudaSuccess &&
          cudaMalloc(&tensors.counts, (encoded + 1) * sizeof(std::int64_t)) == cudaSuccess &&
          cudaMalloc(&tensors.scratch, tensors.scratch_bytes) == cudaSuccess);
  tensors.input = input;
  const std::array speedups{race<std::int8_t>("cumsum i8", Operation::cumsum_i8, input, tensors),
                            race<std::int32_t>("cumsum i32", Operation::cumsum_i32, input, tensors),
                            race<std::int64_t>("cumsum i64", Operation::cumsum_i64, input, tensors),
                            race<float>("cumsum f32", Operation::cumsum_f32, input, tensors),
                            race<double>("cumsum f64", Operation::cumsum_f64, input, tensors),
                            race<std::int8_t>("unique i8", Operation::unique_i8, input, tensors),
                            race<std::int32_t>("unique i32", Operation::unique_i32, input, tensors),
                            race<std::int64_t>("unique i64", Operation::unique_i64, input, tensors),
                            race<float>("unique f32", Operation::unique_f32, input, tensors)};
  double mean = 1;
  for (const double speedup : speedups) {
    mean *= std::pow(speedup, 1.0 / static_cast<double>(speedups.size()));
  }
  std::printf("geometric mean %.3fx\n", mean);
  return *std::min_element(speedups.begin(), speedups.end()) > 0.97 && mean > 1.03 ? 0 : 1;
}
