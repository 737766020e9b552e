// For the programs that load several builds of the same calls, and run them in turn.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <vector>

namespace side_by_side {

inline void require(cudaError_t error) {
  if (error != cudaSuccess) {
    std::printf("%s\n", cudaGetErrorString(error));
    std::exit(1);
  }
}

__device__ inline std::uint32_t scrambled(std::size_t i) {
  i = (i + 1) * 0x9e3779b97f4a7c15ULL;
  i = (i ^ (i >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  return static_cast<std::uint32_t>((i ^ (i >> 27U)) >> 20U);
}

// Differences, two places apart, so that sums of all and of every other one stay small.
__device__ inline int number_at(std::size_t i) {
  return static_cast<int>(scrambled(i + 2) % 16) - static_cast<int>(scrambled(i) % 16);
}

template <class Work> __global__ void for_each_place(std::size_t count, Work work) {
  for (std::size_t i = threadIdx.x + (std::size_t{blockIdx.x} * blockDim.x); i < count;
       i += std::size_t{gridDim.x} * blockDim.x) {
    work(i);
  }
}

template <class Work> void run_for_each(std::size_t count, Work work, cudaStream_t stream = nullptr) {
  for_each_place<<<1056, 256, 0, stream>>>(count, work);
}

template <class T> T* allocated(std::size_t count) {
  T* array = nullptr;
  require(cudaMalloc(&array, count * sizeof(T)));
  return array;
}

template <class T, class Make> T* made(std::size_t count, Make make) {
  T* array = allocated<T>(count);
  run_for_each(count, [=] __device__(std::size_t i) { array[i] = make(i); });
  return array;
}

// Those that a shared library's `list_calls` gives.
template <class Call> std::vector<Call> calls_in(const char* path) {
  void* library = dlopen(path, RTLD_NOW);
  if (library == nullptr) {
    std::printf("%s\n", dlerror());
    std::exit(2);
  }
  std::vector<Call> calls;
  reinterpret_cast<void (*)(std::vector<Call>&)>(dlsym(library, "list_calls"))(calls);
  return calls;
}

// From a cold cache, with the GPU kept busy while the host queues the work.
class Timer {
public:
  using Work = std::function<cudaError_t()>;

  explicit Timer(cudaStream_t stream) : stream_(stream) {
    require(cudaEventCreate(&start_));
    require(cudaEventCreate(&end_));
  }

  double microseconds(const Work& work) {
    uint4* lines = lines_;
    // A short call takes one of two times, in a pattern that repeats over a few launches. A random number of launches
    // and blocks keeps that from falling in step with one side.
    for (auto launches = 1 + (random_() % 3); launches > 0; --launches) {
      for_each_place<<<1 + (random_() % 16), 1, 0, stream_>>>(0, [] __device__(std::size_t) {});
    }
    run_for_each(flushed, [=] __device__(std::size_t i) { lines[i] = {}; }, stream_);
    require(cudaEventRecord(start_, stream_));
    require(work());
    require(cudaEventRecord(end_, stream_));
    require(cudaEventSynchronize(end_));
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, start_, end_));
    return 1000.0 * milliseconds;
  }

  // The medians of both sides, which run in turn.
  std::array<double, 2> medians(const Work& first, const Work& second, int rounds) {
    std::array<std::vector<double>, 2> times;
    for (int sample = 0; sample < 2 * (rounds + 1); ++sample) {
      const int side = (sample + (sample / 2)) % 2;
      times.at(side).push_back(microseconds(side == 0 ? first : second));
    }
    for (std::vector<double>& side : times) {
      std::sort(side.begin() + 1, side.end()); // the first loaded its kernels
    }
    return {times[0][1 + (rounds / 2)], times[1][1 + (rounds / 2)]};
  }

  // In bytes a microsecond, read and written. Each buffer has a gibibyte.
  double copy_rate(void* to, const void* from) {
    constexpr std::size_t copied = std::size_t{1} << 30U;
    const Work copy = [&] { return cudaMemcpyAsync(to, from, copied, cudaMemcpyDefault, stream_); };
    return 2 * copied / medians(copy, copy, 5)[0];
  }

private:
  static constexpr std::size_t flushed = 8U << 20U;
  cudaStream_t stream_;
  cudaEvent_t start_{};
  cudaEvent_t end_{};
  uint4* lines_ = allocated<uint4>(flushed);
  std::mt19937 random_{1};
};

inline bool is_over_the_limit(std::array<double, 2> times) {
  return times[1] - times[0] > std::max(1.0, 0.03 * times[0]);
}

} // namespace side_by_side
