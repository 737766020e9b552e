// Makes calls of known sizes from threads, streams, a graph and a child process. Each has types of its own, so that it
// has a line of its own in a profile. It checks some results, since recording must not disturb them.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

void require(bool holds, const char* what) {
  if (!holds) {
    std::fprintf(stderr, "failed: %s\n", what);
    std::exit(1);
  }
}

void check(cudaError_t error) { require(error == cudaSuccess, cudaGetErrorString(error)); }

// Its item i is first + i / run * step. The memory is left to the end of the process.
template <class T> T* stairs(int items, int run = 1, int step = 0, int first = 1) {
  std::vector<T> host(items);
  for (int i = 0; i < items; ++i) {
    const int value = first + (i / run * step);
    host[i] = static_cast<T>(value);
  }
  T* device = nullptr;
  check(cudaMalloc(&device, items * sizeof(T)));
  check(cudaMemcpy(device, host.data(), items * sizeof(T), cudaMemcpyHostToDevice));
  check(cudaStreamSynchronize(cudaStreamLegacy));
  return device;
}

template <class T> T fetch(const T* item, cudaStream_t stream = nullptr) {
  T value{};
  check(cudaMemcpyAsync(&value, item, sizeof value, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  return value;
}

// CUB takes the size by reference.
struct Storage {
  std::size_t bytes = 32 << 20;
  void* memory = nullptr;

  Storage() { check(cudaMalloc(&memory, bytes)); }
};

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

template <class T> void scan(int items, int calls, cudaStream_t stream) {
  Storage storage;
  const T* const in = stairs<T>(items);
  T* const out = stairs<T>(items);
  for (int i = 0; i < calls; ++i) {
    check(cub::DeviceScan::InclusiveSum(storage.memory, storage.bytes, in, out, items, stream));
  }
  require(fetch(out + items - 1, stream) == static_cast<T>(items), "the scan's total");
}

void scan_in_threads() {
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([] { scan<float>(300'000, 5, new_stream()); });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

void scan_in_a_graph() {
  Storage storage;
  const long* const in = stairs<long>(70'000);
  long* const out = stairs<long>(70'000);
  cudaStream_t stream = new_stream();
  cudaGraphExec_t executable = nullptr;
  for (const auto& [items, replays] : {std::pair(50'000, 7), std::pair(70'000, 3)}) {
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check(cub::DeviceScan::InclusiveSum(storage.memory, storage.bytes, in, out, items, stream));
    check(cudaStreamEndCapture(stream, &graph));
    cudaGraphExecUpdateResultInfo result{};
    check(executable == nullptr ? cudaGraphInstantiate(&executable, graph)
                                : cudaGraphExecUpdate(executable, graph, &result));
    check(cudaGraphDestroy(graph));
    for (int i = 0; i < replays; ++i) {
      check(cudaGraphLaunch(executable, stream));
    }
  }
  require(fetch(out + 69'999, stream) == 70'000, "the graph's total");
}

void find_runs() {
  constexpr int items = 1 << 21;
  Storage storage;
  int* const keys = stairs<int>(items, 16, 1);
  int* const unique = stairs<int>(items);
  int* const lengths = stairs<int>(items);
  int* const runs = stairs<int>(1);
  for (int i = 0; i < 2; ++i) {
    check(cub::DeviceRunLengthEncode::Encode(storage.memory, storage.bytes, keys, unique, lengths, runs, items));
  }
  require(fetch(runs) == items / 16, "the count of runs");
  auto* const values = stairs<float>(items);
  const auto ends = thrust::reduce_by_key(thrust::device, keys, keys + 100'000, values, unique, stairs<float>(items));
  require(ends.first - unique == 100'000 / 16, "the count of Thrust's runs");
}

void reduce_and_sort() {
  constexpr int items = 1 << 22;
  Storage storage;
  const float* const in = stairs<float>(items);
  auto* const out = stairs<float>(items);
  for (const int count : {items, items, 100}) {
    check(cub::DeviceReduce::Sum(storage.memory, storage.bytes, in, out, count));
  }
  const int* const offsets = stairs<int>(1001, 1, 500, 0);
  check(cub::DeviceSegmentedReduce::Sum(storage.memory, storage.bytes, in, out, 1000, offsets, offsets + 1));
  require(fetch(out + 999) == 500, "the last segment's total");
  const long* const values = stairs<long>(500'000);
  long* const sorted_values = stairs<long>(500'000);
  for (int i = 0; i < 2; ++i) {
    check(cub::DeviceSegmentedRadixSort::SortPairs(storage.memory, storage.bytes, in, out, values, sorted_values,
                                                   500'000, 1000, offsets, offsets + 1));
    check(cub::DeviceRadixSort::SortKeys(storage.memory, storage.bytes, in, out, 1 << 20));
  }
  check(cudaDeviceSynchronize());
}

void run_child(char* program) {
  std::array<char, 6> word{"child"};
  const std::array<char*, 3> words{program, word.data(), nullptr};
  pid_t child = 0;
  int status = 1;
  require(posix_spawn(&child, program, nullptr, nullptr, words.data(), environ) == 0, "starting the child");
  require(waitpid(child, &status, 0) == child && status == 0, "the child");
}

} // namespace

int main(int count, char** words) {
  if (count > 1) {
    scan<double>(123'457, 2, cudaStreamPerThread);
    check(cudaDeviceReset());
    return 0;
  }
  scan<int>(1 << 24, 3, nullptr);
  scan<int>(1000, 1, nullptr);
  scan_in_threads();
  scan_in_a_graph();
  find_runs();
  reduce_and_sort();
  run_child(words[0]);
  std::puts("all results are right");
  return 0;
}
