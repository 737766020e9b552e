// Scans by key through CUB's and Thrust's public calls, against plain loops. Its argument names a part, and it prints
// the cases of that part that fail. Built without the headers, it shows that stock does what the parts expect.
#include "device_buffer.cuh"
#include "native/scan_by_key/cases.hpp"

#include <cub/device/device_scan.cuh>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>

#if __has_include(<cuda/__iterator/constant_iterator.h>)
#include <cuda/iterator>
template <class T> using Constant = cuda::constant_iterator<T>;
#else
#include <thrust/iterator/constant_iterator.h>
template <class T> using Constant = thrust::constant_iterator<T>;
#endif

#include <map>

namespace primtune::native::testing {
namespace {

using cub::DeviceScan;
using Words = DeviceBuffer<unsigned>;

// Its cases' sizes lie on both sides of the made-up rows' boundaries.
struct AnyGpu {
  static constexpr unsigned seeds = 60;
  static constexpr std::size_t most_tiles = 24;
};
using Sizes = Policy<256, 4>;

template <class Call> void with_storage(Call call) {
  std::size_t bytes = 0;
  require(call(nullptr, bytes));
  const DeviceBuffer<char> storage(std::vector<char>(bytes, 2), 3);
  require(call(storage.data(), bytes));
  require(cudaDeviceSynchronize());
}

#define RUN(FUNCTION, ...)                                                                                             \
  with_storage([&](void* storage, std::size_t& bytes) { return FUNCTION(storage, bytes, __VA_ARGS__); })

// `run` is given the keys, the values, the output and the count. The output takes the place of each input in turn.
template <class Expect, class Run> std::string anywhere(const std::string& name, Expect expect, Run run) {
  const std::string failures = for_each_case<AnyGpu, Sizes>([&](auto& one) {
    const auto keys = one.template keys<unsigned>();
    const auto values = one.template values<unsigned>();
    const auto expected = expect(keys, values);
    bool holds = true;
    for (unsigned output = 0; output < 3; ++output) {
      const std::array<Words, 3> buffers{Words(keys, one.place()), Words(values, one.place()),
                                         Words(one.size, one.place())};
      run(buffers[0].data(), buffers[1].data(), buffers.at(output).data(), static_cast<int>(one.size));
      holds = holds && buffers.at(output).holds(expected);
    }
    return holds;
  });
  return failures.empty() ? "" : name + ":\n" + failures;
}

template <class Equality, class Op, class Init> auto loop(Equality equal, Op op, Init initial) {
  return [=](const auto& keys, const auto& values) { return scanned_by_key(keys, values, equal, op, initial); };
}

template <class Init> auto ones(Init initial) {
  return [=](const auto& keys, const auto& /*values*/) {
    return scanned_by_key(keys, std::vector(keys.size(), 1U), Equal{}, Sum{}, initial);
  };
}

struct Inverted {
  __host__ __device__ unsigned operator()(unsigned key) const { return ~key; }
};

std::string calls() {
  constexpr unsigned start = 0x12355678U;
  const Constant<unsigned> one(1);
  return anywhere("sum", loop(Equal{}, Sum{}, FromFirstItem{}),
                  [](auto keys, auto in, auto out, int items) {
                    RUN(DeviceScan::InclusiveSumByKey, keys, in, out, items);
                  }) +
         anywhere("row numbers", ones(FromFirstItem{}),
                  [&](auto keys, auto /*in*/, auto out, int items) {
                    RUN(DeviceScan::InclusiveSumByKey, keys, one, out, items);
                  }) +
         anywhere("functors", loop(IsNoHead{}, Compose{}, start),
                  [&](auto keys, auto in, auto out, int items) {
                    RUN(DeviceScan::ExclusiveScanByKey, keys, in, out, Compose{}, start, items, IsNoHead{});
                  }) +
         anywhere("Thrust, with keys from a transform", loop(Equal{}, Compose{}, FromFirstItem{}),
                  [](auto keys, auto in, auto out, int items) {
                    const auto first = thrust::make_transform_iterator(keys, Inverted{});
                    thrust::inclusive_scan_by_key(thrust::device, first, first + items, in, out, Equal{}, Compose{});
                  }) +
         anywhere("Thrust's row numbers", ones(7U), [&](auto keys, auto /*in*/, auto out, int items) {
           thrust::exclusive_scan_by_key(thrust::device, keys, keys + items, one, out, 7U);
         });
}

// One graph is updated to each size in turn, and so from any size class to any other.
std::string graphs() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreate(&stream));
  cudaGraphExec_t executable = nullptr;
  const std::string failures = for_each_case<AnyGpu, Sizes>([&](auto& one) {
    if (one.size == 0) {
      return true; // stock launches nothing
    }
    const auto keys = one.template keys<unsigned>();
    const auto values = one.template values<unsigned>();
    const Words keys_in(keys, one.place());
    const Words values_in(values, one.place());
    const Words out(one.size, one.place());
    with_storage([&](void* storage, std::size_t& bytes) {
      const auto call = [&] {
        return DeviceScan::InclusiveSumByKey(storage, bytes, keys_in.data(), values_in.data(), out.data(),
                                             static_cast<int>(one.size), cuda::std::equal_to<>{}, stream);
      };
      if (storage == nullptr) {
        return call();
      }
      cudaGraph_t graph = nullptr;
      require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
      require(call());
      require(cudaStreamEndCapture(stream, &graph));
      cudaGraphExecUpdateResultInfo update{};
      require(executable == nullptr ? cudaGraphInstantiate(&executable, graph, 0)
                                    : cudaGraphExecUpdate(executable, graph, &update));
      require(cudaGraphDestroy(graph));
      require(cudaGraphLaunch(executable, stream));
      return cudaGraphLaunch(executable, stream);
    });
    return out.holds(scanned_by_key(keys, values, Equal{}, Sum{}, FromFirstItem{}));
  });
  require(cudaGraphExecDestroy(executable));
  require(cudaStreamDestroy(stream));
  return failures;
}

constexpr std::size_t long_run = 1'000'003;

struct RunOf {
  __host__ __device__ unsigned operator()(std::size_t place) const { return static_cast<unsigned>(place / long_run); }
};

struct NumberOf {
  __host__ __device__ unsigned char operator()(std::size_t place) const {
    return static_cast<unsigned char>((place % long_run) + 1);
  }
};

std::string huge() {
  constexpr std::size_t items = 5'000'000'000;
  const thrust::counting_iterator<std::size_t> places(0);
  const auto keys = thrust::make_transform_iterator(places, RunOf{});
  const DeviceBuffer<unsigned char> out(items, 0);
  const auto is_numbered = [&] {
    return thrust::equal(thrust::device, out.data(), out.data() + items,
                         thrust::make_transform_iterator(places, NumberOf{}));
  };
  RUN(DeviceScan::InclusiveSumByKey, keys, Constant<unsigned>(1), out.data(), items);
  const std::string failures = is_numbered() ? "" : "row numbers\n";
  require(cudaMemset(out.data(), 1, items));
  RUN(DeviceScan::InclusiveSumByKey, keys, out.data(), out.data(), items);
  return failures + (is_numbered() ? "" : "a sum in place\n");
}

} // namespace
} // namespace primtune::native::testing

int main(int count, char** arguments) {
  namespace testing = primtune::native::testing;
  const std::map<std::string, std::string (*)()> parts{
      {"calls", testing::calls}, {"graphs", testing::graphs}, {"huge", testing::huge}};
  const auto part = parts.find(count == 2 ? arguments[1] : "");
  const std::string failures = part == parts.end() ? "name a part\n" : part->second();
  std::printf("%s", failures.c_str());
  return failures.empty() ? 0 : 1;
}
