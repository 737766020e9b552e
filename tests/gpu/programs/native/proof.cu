// The native kernels on a real GPU. Its argument names a part, and it prints the cases of that part that fail.
// With WITH_CUB every call goes through CUB's public API, and so to whatever rows the build has.
#include "device_buffer.cuh"
#include "native/iterator_cases.hpp"
#include "native/launch.cuh"
#include "native/scan_by_key/cases.hpp"
#ifdef WITH_CUB
#include "through_cub.cuh"
#endif

#include <functional>
#include <limits>
#include <map>
#include <memory>

namespace primtune::native::testing {
namespace {

#ifdef WITH_CUB
template <class Policy, class Job>
cudaError_t call(void* storage, std::size_t& bytes, const Job& job, cudaStream_t stream) {
  return call_cub(storage, bytes, job, stream);
}

template <class Offset> constexpr Offset most_run_items = std::numeric_limits<RunItems<Offset>>::max();
#else
template <class Policy, class Job>
cudaError_t call(void* storage, std::size_t& bytes, const Job& job, cudaStream_t stream) {
  return launch<std::array{__CUDA_ARCH_LIST__}.front(), Policy>(storage, bytes, job, stream);
}

template <class Offset> constexpr Offset most_run_items = std::numeric_limits<Offset>::max();
#endif

struct RealGpu {
  template <class T> using Buffer = DeviceBuffer<T>;

  static inline unsigned seeds = 200;
  static constexpr std::size_t most_tiles = 24;

  // The storage is at any alignment, and full of what looks like finished tiles. Its size is the one that was asked
  // for, half of the time for more items.
  template <class Policy, class Job> static void run(const Job& job, std::uint64_t seed) {
    Job asked = job;
    asked.items += (seed >> 32U) % 2 == 0 ? 0 : (seed >> 33U) % (job.items + 1);
    std::size_t bytes = 0;
    require(call<Policy>(nullptr, bytes, asked, nullptr));
    const DeviceBuffer<char> storage(std::vector<char>(bytes, 2), static_cast<unsigned>(seed));
    require(call<Policy>(storage.data(), bytes, job, nullptr));
    require(cudaDeviceSynchronize());
  }
};

std::string all_cases() {
  using Each = Cases<RealGpu>;
  std::string failures = Each::scans_of_every_width() + Each::scans_that_do_not_commute() + Each::encodings() +
                         Each::long_runs() + Each::reductions_by_key();
#ifndef WITH_CUB
  // CUB promises less than these ask.
  using WithIterators = IteratorCases<RealGpu>;
  failures +=
      WithIterators::scans_of_structs() + WithIterators::scans_of_transforms() + WithIterators::runs_by_an_equality();
  using ByKey = KeyedScanCases<RealGpu>;
  failures += ByKey::sums_of_every_width() + ByKey::operators_that_do_not_commute() + ByKey::numberings() +
              ByKey::users_iterators();
#endif
  return failures;
}

// Keys in runs of `run`, and values of 1, at any size.
__global__ void fill(unsigned char* keys, unsigned char* ones, std::size_t items, std::size_t run) {
  for (std::size_t i = threadIdx.x + (std::size_t{blockIdx.x} * blockDim.x); i < items;
       i += std::size_t{gridDim.x} * blockDim.x) {
    keys[i] = static_cast<unsigned char>(i / run);
    ones[i] = 1;
  }
}

// Counts the places where out[i] is not first + i * step, in the arithmetic of its type.
template <class T>
__global__ void count_misses(const T* out, std::size_t items, std::size_t first, std::size_t step, int* misses) {
  for (std::size_t i = threadIdx.x + (std::size_t{blockIdx.x} * blockDim.x); i < items;
       i += std::size_t{gridDim.x} * blockDim.x) {
    if (out[i] != static_cast<T>(first + (i * step))) {
      atomicAdd(misses, 1);
    }
  }
}

// All four kernels, one after the other on one stream and in one storage, on input whose results follow from its size.
template <class Offset> class Chain {
  using Byte = unsigned char;
  using Tiles = Policy<128, 32>;
  static constexpr int fill_blocks = 264;

public:
  explicit Chain(std::size_t most_items)
      : bytes_(4096 + (most_items / 2)), keys_(most_items, 0), ones_(most_items, 0), sums_(most_items, 0),
        unique_(most_items / 64, 0), starts_(most_items / 64, 0), lengths_(most_items / 64, 0), storage_(bytes_, 0) {
    require(cudaStreamCreate(&stream_));
  }

  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  ~Chain() { cudaStreamDestroy(stream_); }

  cudaStream_t stream() const { return stream_; }
  bool is_right() const { return misses_.holds({0}); }

  // Runs are of at least 64.
  void queue(std::size_t runs, std::size_t run) {
    const auto items = static_cast<Offset>(runs * run);
    fill<<<fill_blocks, 256, 0, stream_>>>(keys_.data(), ones_.data(), items, run);
    start(ArrayScan<Byte, Sum>{ones_.data(), sums_.data(), {}, {}, items});
    expect(sums_, items, 1, 1);
    if (items <= most_run_items<Offset>) {
      start(ArrayEncode<Byte, long, long, Offset>{
          keys_.data(), {}, {unique_.data(), lengths_.data(), runs_.data(), 1}, items});
      expect(runs_, 1, runs, 0);
      expect(unique_, runs, 0, 1);
      expect(lengths_, runs, run, 0);
      start(ArrayLongRuns<Byte, long, long, Offset>{
          keys_.data(), {}, {starts_.data(), lengths_.data(), runs_.data()}, items});
      expect(runs_, 1, runs, 0);
      expect(starts_, runs, 0, run);
      expect(lengths_, runs, run, 0);
    }
    start(ArrayReduceByKey<Byte, Byte, Sum, long, Offset>{
        keys_.data(), unique_.data(), ones_.data(), sums_.data(), runs_.data(), {}, {}, items});
    expect(runs_, 1, runs, 0);
    expect(unique_, runs, 0, 1);
    expect(sums_, runs, run, 0);
  }

private:
  template <class Job> void start(const Job& job) { require(call<Tiles>(storage_.data(), bytes_, job, stream_)); }

  // It then spoils what it checked, so that a later kernel cannot pass on an earlier one's output.
  template <class T> void expect(const DeviceBuffer<T>& out, std::size_t items, std::size_t first, std::size_t step) {
    count_misses<<<fill_blocks, 256, 0, stream_>>>(out.data(), items, first, step, misses_.data());
    require(cudaMemsetAsync(out.data(), 0xee, items * sizeof(T), stream_));
  }

  std::size_t bytes_;
  DeviceBuffer<Byte> keys_, ones_, sums_, unique_;
  DeviceBuffer<long> starts_, lengths_;
  DeviceBuffer<long> runs_{1, 0};
  DeviceBuffer<int> misses_{std::vector{0}, 0};
  DeviceBuffer<char> storage_;
  cudaStream_t stream_ = nullptr;
};

std::string replayed_graphs() {
  std::string failures;
  for (const std::size_t runs : {10, 300, 100000}) {
    Chain<unsigned> chain(runs * 100);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    require(cudaStreamBeginCapture(chain.stream(), cudaStreamCaptureModeGlobal));
    chain.queue(runs, 100);
    chain.queue(runs, 77);
    require(cudaStreamEndCapture(chain.stream(), &graph));
    require(cudaGraphInstantiate(&executable, graph));
    for (int replay = 0; replay < 20; ++replay) {
      require(cudaGraphLaunch(executable, chain.stream()));
    }
    failures += chain.is_right() ? "" : "a graph of " + std::to_string(runs) + " runs\n";
    require(cudaGraphExecDestroy(executable));
    require(cudaGraphDestroy(graph));
  }
  return failures;
}

// Grids that compete for the GPU, of sizes up to several times what it holds at once.
std::string soak() {
  constexpr unsigned largest_power = 25;
  std::vector<std::unique_ptr<Chain<unsigned>>> chains(8);
  std::ranges::generate(chains, [] { return std::make_unique<Chain<unsigned>>(std::size_t{1} << largest_power); });
  std::mt19937_64 random(1);
  for (std::size_t round = 0; round < 500 * chains.size(); ++round) {
    const std::size_t run = 64 + (random() % 900);
    chains[round % chains.size()]->queue((std::size_t{1} << (10 + (random() % (largest_power - 9)))) / run, run);
  }
  return std::ranges::all_of(chains, &Chain<unsigned>::is_right) ? "" : "a stream's results\n";
}

template <class Offset> std::string huge(std::size_t runs, std::size_t run) {
  Chain<Offset> chain(runs * run);
  chain.queue(runs, run);
  return chain.is_right() ? "" : std::to_string(runs * run) + " items\n";
}

} // namespace
} // namespace primtune::native::testing

int main(int count, char** words) {
  using namespace primtune::native::testing;
  const std::map<std::string, std::function<std::string()>> parts{
      {"cases", all_cases},
      {"graphs", replayed_graphs},
      {"soak", soak},
      // The first is the most that 32 bits can count.
      {"huge", [] { return huge<unsigned>(65535, 65537) + huge<unsigned long>(5'000'000, 1001); }}};
  if (count < 2 || !parts.contains(words[1])) {
    std::puts("usage: proof cases|graphs|soak|huge [SEEDS]");
    return 2;
  }
  RealGpu::seeds = count > 2 ? static_cast<unsigned>(std::stoul(words[2])) : RealGpu::seeds;
  const std::string failures = parts.at(words[1])();
  std::fputs(failures.c_str(), stdout);
  return failures.empty() ? 0 : 1;
}
