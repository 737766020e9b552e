// The native segmented reduction on a real GPU. Its argument names a part, and it prints what fails. The cases launch
// the kernel directly. The other parts call CUB's public API, and so take whatever rows the build has.
#include "device_buffer.cuh"
#include "native/segmented_reduce/cases.hpp"
#include "native/segmented_reduce/launch.cuh"

#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstring>
#include <map>

namespace primtune::native::testing {
namespace {

// The program is built for one.
constexpr int arch = __CUDA_ARCH_LIST__;

struct RealSegments {
  template <class T> using Buffer = DeviceBuffer<T>;

  static inline unsigned seeds = 300;
  static constexpr std::size_t most_items = 60000;

  template <class Policy, class Job> static void run(const Job& job, long long segments, std::uint64_t /*seed*/) {
    require(reduction::launch<arch, Policy>(job, segments, nullptr));
    require(cudaDeviceSynchronize());
  }
};

std::string all_cases() {
  using Each = SegmentCases<RealSegments>;
  return Each::sums_of_every_width() + Each::short_segments_in_order() + Each::places_of_the_least() +
         Each::structs_through_iterators() + Each::segments_of_one_size() + Each::crowded_batches() +
         Each::a_block_for_each();
}

// Every call shares one byte of it, as calls of stock may.
char* storage() {
  static const DeviceBuffer<char> byte(1, 0);
  return byte.data();
}

template <class T> std::vector<T> contents(const T* device, std::size_t count) {
  std::vector<T> copy(count);
  require(cudaDeviceSynchronize());
  require(cudaMemcpy(copy.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return copy;
}

// Tiny and empty segments, with `huge` ones anywhere among them.
class Mix {
public:
  Mix(int count, int huge, unsigned seed)
      : random_(seed), offsets_(offsets_for(count, huge)), values_(values_for(offsets_.back())),
        on_device_(offsets_, seed), items_(values_, seed), sums_(offsets_.size() - 1, seed) {}

  void sum(cudaStream_t stream) const {
    std::size_t bytes = 1;
    require(cub::DeviceSegmentedReduce::Sum(storage(), bytes, items_.data(), sums_.data(), count(), on_device_.data(),
                                            on_device_.data() + 1, stream));
  }

  [[nodiscard]] std::vector<float> take_sums() const {
    std::vector<float> sums = contents(sums_.data(), offsets_.size() - 1);
    require(cudaMemset(sums_.data(), 0xff, sums.size() * sizeof(float)));
    require(cudaDeviceSynchronize());
    return sums;
  }

  [[nodiscard]] bool are_right(const std::vector<float>& sums) const {
    for (int i = 0; i < count(); ++i) {
      const double exact = std::accumulate(values_.begin() + offsets_[i], values_.begin() + offsets_[i + 1], 0.0);
      if (!(std::abs(sums[i] - exact) <= 1e-5 * exact)) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool finds_the_largest() const {
    const DeviceBuffer<cub::KeyValuePair<int, float>> found(offsets_.size() - 1, 0);
    std::size_t bytes = 1;
    require(cub::DeviceSegmentedReduce::ArgMax(storage(), bytes, items_.data(), found.data(), count(),
                                               on_device_.data(), on_device_.data() + 1));
    const auto pairs = contents(found.data(), offsets_.size() - 1);
    for (int i = 0; i < count(); ++i) {
      const auto first = values_.begin() + offsets_[i];
      const auto largest = std::max_element(first, values_.begin() + offsets_[i + 1]);
      const bool is_empty = offsets_[i] == offsets_[i + 1];
      if (pairs[i].key != (is_empty ? 1 : largest - first) ||
          pairs[i].value != (is_empty ? std::numeric_limits<float>::lowest() : *largest)) {
        return false;
      }
    }
    return true;
  }

private:
  [[nodiscard]] int count() const { return static_cast<int>(offsets_.size()) - 1; }

  std::vector<int> offsets_for(int count, int huge) {
    std::vector<int> lengths(count);
    std::ranges::generate(lengths, [&] { return random_() % 6; });
    std::generate_n(lengths.begin(), huge, [&] { return 270'000 + (random_() % (4'000'000 / huge)); });
    std::ranges::shuffle(lengths, random_);
    // So many long neighbours are offered whole.
    std::generate_n(lengths.begin(), count > 1000 ? 100 : 0, [&] { return 5000 + (random_() % 20'000); });
    std::vector<int> offsets{0};
    std::partial_sum(lengths.begin(), lengths.end(), std::back_inserter(offsets));
    return offsets;
  }

  std::vector<float> values_for(int count) {
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return 1.0F / static_cast<float>(1 + (random_() % 50'000)); });
    return values;
  }

  std::mt19937 random_;
  std::vector<int> offsets_;
  std::vector<float> values_;
  DeviceBuffer<int> on_device_;
  DeviceBuffer<float> items_;
  DeviceBuffer<float> sums_;
};

// Between them they want more slots than the board has.
std::string on_several_streams() {
  const std::array<Mix, 6> mixes{{{1, 1, 0}, {8, 8, 1}, {50, 40, 2}, {3000, 5, 3}, {700'000, 3, 4}, {90, 0, 5}}};
  std::string failures;
  std::vector<std::vector<float>> alone;
  std::array<cudaStream_t, mixes.size()> streams{};
  for (const Mix& mix : mixes) {
    require(cudaStreamCreateWithFlags(&streams.at(alone.size()), cudaStreamNonBlocking));
    mix.sum(nullptr);
    alone.push_back(mix.take_sums());
    failures += mix.are_right(alone.back()) && mix.finds_the_largest() ? "" : "alone\n";
  }
  for (int round = 0; round < 40; ++round) {
    for (std::size_t call = 0; call < 5 * mixes.size(); ++call) {
      mixes.at(call % mixes.size()).sum(streams.at(call % mixes.size()));
    }
    for (std::size_t i = 0; i < mixes.size(); ++i) {
      failures += mixes.at(i).take_sums() == alone[i] ? "" : "other bits in mix " + std::to_string(i) + "\n";
    }
  }
  return failures;
}

std::string in_graphs() {
  const std::array<Mix, 3> mixes{{{8, 3, 0}, {1, 0, 1}, {100'000, 2, 2}}};
  cudaStream_t stream = nullptr;
  require(cudaStreamCreate(&stream));
  storage();
  cudaGraphExec_t executable = nullptr;
  std::string failures;
  for (const Mix& mix : mixes) {
    cudaGraph_t graph = nullptr;
    require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    mix.sum(stream);
    require(cudaStreamEndCapture(stream, &graph));
    cudaGraphExecUpdateResultInfo result{};
    require(executable == nullptr ? cudaGraphInstantiate(&executable, graph, 0)
                                  : cudaGraphExecUpdate(executable, graph, &result));
    for (int replay = 0; replay < 3; ++replay) {
      require(cudaGraphLaunch(executable, stream));
      failures += mix.are_right(mix.take_sums()) ? "" : "replay\n";
    }
  }
  return failures;
}

struct LastDigit {
  __host__ __device__ long operator()(long place) const { return place & 7; }
};

std::string past_32_bits() {
  const DeviceBuffer<long> offsets(std::vector<long>{0, 5'000'000'000, 5'000'000'016, 9'294'967'312}, 0);
  const DeviceBuffer<long> sums(3, 0);
  std::size_t bytes = 1;
  require(cub::DeviceSegmentedReduce::Sum(
      storage(), bytes, thrust::make_transform_iterator(thrust::counting_iterator<long>(0), LastDigit{}), sums.data(),
      3, offsets.data(), offsets.data() + 1));
  return sums.holds({17'500'000'000, 56, 7L << 31U}) ? "" : "sums\n";
}

// On both sides of each size at which the headers change between the native kernel and CUB's.
std::string of_one_size() {
  std::string failures;
#if CUB_VERSION >= 300100
  std::mt19937_64 random(0);
  for (const int size : {0, 16, 17, 32, 33, 512, 513, 2048, 2049, 4096, 300'001}) {
    const int count = std::min(70'001, 17'000'000 / std::max(1, size));
    const auto values = SegmentCases<RealSegments>::values_under<float>(std::size_t{1} * count * size, 8, random);
    std::vector<float> sums;
    std::vector<cuda::std::pair<int, float>> largest;
    for (auto first = values.begin(); std::ssize(sums) < count; first += size) {
      sums.push_back(std::accumulate(first, first + size, 0.0F));
      const auto found = std::max_element(first, first + size);
      largest.emplace_back(size == 0 ? 1 : static_cast<int>(found - first),
                           size == 0 ? std::numeric_limits<float>::lowest() : *found);
    }
    const DeviceBuffer<float> in(values, size);
    const DeviceBuffer<float> out(sums.size(), 0);
    const DeviceBuffer<cuda::std::pair<int, float>> pairs(sums.size(), 0);
    std::size_t bytes = std::size_t{1} << 20U;
    const DeviceBuffer<char> room(bytes, 0);
    require(cub::DeviceSegmentedReduce::Sum(room.data(), bytes, in.data(), out.data(), count, size));
    require(cub::DeviceSegmentedReduce::ArgMax(room.data(), bytes, in.data(), pairs.data(), count, size));
    failures += out.holds(sums) && pairs.holds(largest) ? "" : "size " + std::to_string(size) + "\n";
  }
#endif
  return failures;
}

} // namespace
} // namespace primtune::native::testing

int main(int count, char** arguments) {
  using namespace primtune::native::testing;
  const std::map<std::string, std::string (*)()> parts{{"cases", all_cases},
                                                       {"streams", on_several_streams},
                                                       {"graphs", in_graphs},
                                                       {"huge", past_32_bits},
                                                       {"sizes", of_one_size}};
  if (count > 2) {
    RealSegments::seeds = static_cast<unsigned>(std::stoul(arguments[2]));
  }
  const std::string failures = parts.at(count > 1 ? arguments[1] : "cases")();
  std::printf("%s", failures.c_str());
  return failures.empty() ? 0 : 1;
}
