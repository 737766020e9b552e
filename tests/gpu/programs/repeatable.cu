// Makes each call 1,000 times on sums that round, and prints how many distinct results it gave. With
// PRIMTUNE_REPEATABLE more than one is a failure.
//
//     nvcc -arch=sm_90 -I generated -DPRIMTUNE_REPEATABLE tests/gpu/programs/repeatable.cu
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/reduce.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cuda.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <vector>

namespace {

using Word = unsigned long long;

constexpr int runs = 1000;
constexpr int key_runs = 7;
constexpr int most_items = 17'000'003;
constexpr size_t storage_bytes = 64 << 20;

template <class Status> void check(Status status, const char* what) {
  if (status != Status{}) {
    std::printf("%s failed with status %d\n", what, static_cast<int>(status));
    std::exit(2);
  }
}
#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__)

struct Moments {
  float sum;
  float squares;

  Moments() = default;
  __host__ __device__ explicit Moments(double value)
      : sum(static_cast<float>(value)), squares(static_cast<float>(value * value)) {}
  explicit operator double() const { return sum; }
};

struct AddMoments {
  __host__ __device__ Moments operator()(Moments earlier, Moments later) const {
    earlier.sum += later.sum;
    earlier.squares += later.squares;
    return earlier;
  }
};

struct Mean {
  float count;
  float mean;

  Mean() = default;
  __host__ __device__ explicit Mean(double value) : count(1), mean(static_cast<float>(value)) {}
  explicit operator double() const { return static_cast<double>(count) * mean; }
};

// The compiler may fuse either product with the sum.
struct JoinMeans {
  __host__ __device__ Mean operator()(Mean earlier, Mean later) const {
    earlier.mean = ((earlier.mean * earlier.count) + (later.mean * later.count)) / (earlier.count + later.count);
    earlier.count += later.count;
    return earlier;
  }
};

__device__ Word mix(Word x) {
  x = (x + 1) * 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  return x ^ (x >> 31U);
}

// The values are from 0 to 1, with all of their digits random.
template <class T> __global__ void fill(int* keys, T* values, int items, int run_length) {
  if (const int i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x); i < items) {
    keys[i] = i / run_length;
    values[i] = static_cast<T>(static_cast<double>(mix(i) >> 11U) * 0x1p-53);
  }
}

// A sum of integers, which is the same in any order.
__global__ void digest(const unsigned* words, size_t count, Word* result) {
  Word sum = 0;
  for (size_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < count; i += size_t{gridDim.x} * blockDim.x) {
    sum += mix((i << 32U) | words[i]);
  }
  for (int lanes = 16; lanes > 0; lanes /= 2) {
    sum += __shfl_down_sync(~0U, sum, lanes);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(result, sum);
  }
}

__global__ void keep_busy(int run) {
  const long long end = clock64() + static_cast<long long>(mix((Word{blockIdx.x} * runs) + run) % 200'000);
  while (clock64() < end) {
  }
}

template <class T> T* allocate(size_t count) {
  T* memory = nullptr;
  CHECK(cudaMalloc(&memory, count * sizeof(T)));
  return memory;
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

// The runtime finds the driver's functions, so that the build needs no further library.
void* driver_function(const char* name) {
  void* function = nullptr;
  CHECK(cudaGetDriverEntryPointByVersion(name, &function, 12050, cudaEnableDefault));
  CHECK(function == nullptr);
  return function;
}
#define DRIVER(NAME, ...) check(reinterpret_cast<decltype(&(NAME))>(driver_function(#NAME))(__VA_ARGS__), #NAME)

// A green context is this process's own, and changes no setting of the card.
cudaStream_t stream_of_few_multiprocessors() {
  CUdevResource all{};
  CUdevResource part{};
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUstream stream = nullptr;
  unsigned groups = 1;
  DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
  DRIVER(cuDevSmResourceSplitByCount, &part, &groups, &all, nullptr, 0, 8);
  DRIVER(cuDevResourceGenerateDesc, &description, &part, 1);
  DRIVER(cuGreenCtxCreate, &green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  DRIVER(cuGreenCtxStreamCreate, &stream, green, CU_STREAM_NON_BLOCKING, 0);
  return stream;
}

// For Thrust, which would otherwise allocate in each call.
struct Pool {
  using value_type = char;
  char* memory;

  char* allocate(std::ptrdiff_t bytes) const {
    CHECK(static_cast<size_t>(bytes) > storage_bytes);
    return memory;
  }
  static void deallocate(char* /*memory*/, size_t /*bytes*/) {}
};

enum class Kind { scan, scan_by_key, reduce_by_key, thrusts_reduce_by_key };

class Bench {
public:
  // Returns whether every size gave one result.
  template <Kind Which, class T, class Op = cuda::std::plus<>> bool repeats(const char* name) {
    bool is_one = true;
    for (const int items : {30'011, 500'009, 3'000'017, most_items}) {
      const size_t results = distinct_results<Which, T, Op>(items);
      std::printf("%-28s %9d items: %4zu distinct\n", name, items, results);
      is_one = is_one && results == 1;
    }
    return is_one;
  }

private:
  template <Kind Which, class T, class Op> void call(int items, cudaStream_t stream) {
    const T* in = reinterpret_cast<T*>(values_);
    T* out = reinterpret_cast<T*>(out_);
    size_t bytes = storage_bytes;
    if constexpr (Which == Kind::scan) {
      CHECK(cub::DeviceScan::InclusiveScan(pool_.memory, bytes, in, out, Op{}, items, stream));
    } else if constexpr (Which == Kind::scan_by_key) {
      CHECK(cub::DeviceScan::InclusiveScanByKey(pool_.memory, bytes, keys_, in, out, Op{}, items,
                                                cuda::std::equal_to<>{}, stream));
    } else if constexpr (Which == Kind::reduce_by_key) {
      CHECK(cub::DeviceReduce::ReduceByKey(pool_.memory, bytes, keys_, unique_, in, out, unique_ + key_runs, Op{},
                                           items, stream));
    } else {
      thrust::reduce_by_key(thrust::cuda::par(pool_).on(stream), keys_, keys_ + items, in, unique_, out);
    }
  }

  template <Kind Which, class T, class Op> size_t distinct_results(int items) {
    const int run_length = (items / key_runs) + 1;
    const size_t outputs = Which == Kind::scan || Which == Kind::scan_by_key ? items : key_runs;
    fill<<<(items / 256) + 1, 256>>>(keys_, reinterpret_cast<T*>(values_), items, run_length);
    CHECK(cudaMemset(digests_, 0, runs * sizeof(Word)));
    CHECK(cudaDeviceSynchronize());

    // Thrust waits for its stream, and so cannot be captured.
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    if (Which != Kind::thrusts_reduce_by_key) {
      CHECK(cudaStreamBeginCapture(usual_, cudaStreamCaptureModeThreadLocal));
      call<Which, T, Op>(items, usual_);
      CHECK(cudaStreamEndCapture(usual_, &graph));
      CHECK(cudaGraphInstantiate(&replay, graph));
    }
    // In turn: in the green context, beside other work, as a graph, and alone.
    for (int run = 0; run < runs; ++run) {
      constexpr int in_green = 50;
      cudaStream_t stream = run < in_green ? green_ : usual_;
      if (run == in_green) {
        CHECK(cudaStreamSynchronize(green_));
      }
      CHECK(cudaMemsetAsync(out_, 0, outputs * sizeof(T), stream));
      if (run >= in_green && run < 250) {
        keep_busy<<<20 + (run % 200), 1024, 0, other_>>>(run);
      }
      if (run >= 200 && run < 450 && replay != nullptr) {
        CHECK(cudaGraphLaunch(replay, stream));
      } else {
        call<Which, T, Op>(items, stream);
      }
      const size_t words = outputs * sizeof(T) / sizeof(unsigned);
      digest<<<static_cast<unsigned>(words / 16384) + 1, 256, 0, stream>>>(reinterpret_cast<unsigned*>(out_), words,
                                                                           digests_ + run);
    }
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(usual_));
    CHECK(cudaDeviceSynchronize());
    if (replay != nullptr) {
      CHECK(cudaGraphExecDestroy(replay));
      CHECK(cudaGraphDestroy(graph));
    }

    // A call that wrote nothing would repeat too. The values average a half.
    T last;
    CHECK(cudaMemcpy(&last, reinterpret_cast<T*>(out_) + outputs - 1, sizeof(T), cudaMemcpyDeviceToHost));
    const int summed = Which == Kind::scan ? items : items - ((key_runs - 1) * run_length);
    CHECK(!(std::abs((static_cast<double>(last) / summed) - 0.5) < 0.03));

    std::vector<Word> digests(runs);
    CHECK(cudaMemcpy(digests.data(), digests_, runs * sizeof(Word), cudaMemcpyDeviceToHost));
    return std::set<Word>(digests.begin(), digests.end()).size();
  }

  int* keys_ = allocate<int>(most_items);
  int* unique_ = allocate<int>(key_runs + 1); // and then their count
  double* values_ = allocate<double>(most_items);
  double* out_ = allocate<double>(most_items);
  Word* digests_ = allocate<Word>(runs);
  Pool pool_{allocate<char>(storage_bytes)};
  cudaStream_t usual_ = new_stream();
  cudaStream_t other_ = new_stream();
  cudaStream_t green_ = stream_of_few_multiprocessors();
};

} // namespace

int main() {
  Bench bench;
  bool is_one = bench.repeats<Kind::scan, float>("scan f32");
  is_one &= bench.repeats<Kind::scan, double>("scan f64");
  is_one &= bench.repeats<Kind::scan, Moments, AddMoments>("scan of a struct");
  is_one &= bench.repeats<Kind::scan, Mean, JoinMeans>("scan of means");
  is_one &= bench.repeats<Kind::reduce_by_key, Mean, JoinMeans>("reduce by key of means");
  is_one &= bench.repeats<Kind::reduce_by_key, float>("reduce by key f32");
  is_one &= bench.repeats<Kind::reduce_by_key, double>("reduce by key f64");
  is_one &= bench.repeats<Kind::thrusts_reduce_by_key, float>("Thrust's reduce by key f32");
  is_one &= bench.repeats<Kind::scan_by_key, Mean, JoinMeans>("scan by key of means");
  is_one &= bench.repeats<Kind::scan_by_key, float>("scan by key f32");
  is_one &= bench.repeats<Kind::scan_by_key, double>("scan by key f64");
  std::puts(is_one ? "every call repeats" : "some calls vary");
#ifdef PRIMTUNE_REPEATABLE
  return is_one ? 0 : 1;
#endif
}
