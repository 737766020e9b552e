// The native selection on a real GPU. Its argument names a part, and it prints the cases of that part that fail. The
// first part launches the kernel itself. The others go through CUB and Thrust, and so to whatever rows the build has.
#include "device_buffer.cuh"
#include "native/launch.cuh"
#include "native/selection/cases.hpp"

#include <cub/device/device_select.cuh>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/remove.h>
#include <thrust/unique.h>

#include <functional>
#include <map>

namespace primtune::native::testing {
namespace {

struct SelectingGpu {
  template <class T> using Buffer = DeviceBuffer<T>;

  static inline unsigned seeds = 200;
  static constexpr std::size_t most_tiles = 24;

  // The storage is at any alignment, and full of what looks like finished tiles.
  template <class Policy, class Job> static void run(const Job& job, std::uint64_t seed) {
    constexpr int arch = std::array{__CUDA_ARCH_LIST__}.front();
    std::size_t bytes = 0;
    require(launch<arch, Policy>(nullptr, bytes, job, nullptr));
    const DeviceBuffer<char> storage(std::vector<char>(bytes, 2), static_cast<unsigned>(seed));
    require(launch<arch, Policy>(storage.data(), bytes, job, nullptr));
    require(cudaDeviceSynchronize());
  }
};

std::string all_cases() {
  using Each = SelectionCases<SelectingGpu>;
  return Each::uniques() + Each::uniques_by_key() + Each::predicates() + Each::flags() + Each::counted_calls() +
         Each::iterators() + Each::places_of_flags() + Each::skipped_items();
}

// The kept items, and after them what was there before.
template <class T> std::vector<T> over(std::vector<T> before, const std::vector<T>& kept) {
  std::ranges::copy(kept, before.begin());
  return before;
}

struct SameParity {
  __host__ __device__ bool operator()(int earlier, int later) const { return (earlier ^ later) % 2 == 0; }
};

// Thrust's four calls, two of them in place. The sizes reach far more tiles than are resident at once.
std::string uniques() {
  return for_each_case<SelectingGpu, Policy<1024, 32, 4>>([](auto& one) {
    const auto keys = one.template keys<int>();
    const auto values = one.template values<long>();
    std::vector<int> first_keys;
    std::vector<long> first_values;
    for (const auto& [begin, end] : runs_of(keys)) {
      first_keys.push_back(keys[begin]);
      first_values.push_back(values[begin]);
    }
    std::vector<int> by_parity;
    std::unique_copy(keys.begin(), keys.end(), std::back_inserter(by_parity), SameParity{});

    const DeviceBuffer<int> in(keys, one.place());
    const DeviceBuffer<int> alone(keys, one.place());
    const DeviceBuffer<long> beside(values, one.place());
    const DeviceBuffer<int> copied(by_parity.size(), one.place());
    const DeviceBuffer<int> copied_keys(first_keys.size(), one.place());
    const DeviceBuffer<long> copied_values(first_keys.size(), one.place());
    int* const end = in.data() + one.size;
    thrust::unique_copy(thrust::device, in.data(), end, copied.data(), SameParity{});
    thrust::unique_by_key_copy(thrust::device, in.data(), end, beside.data(), copied_keys.data(), copied_values.data());
    const auto kept = thrust::unique(thrust::device, alone.data(), alone.data() + one.size) - alone.data();
    const auto pairs = thrust::unique_by_key(thrust::device, in.data(), end, beside.data()).first - in.data();
    return kept == std::ssize(first_keys) && pairs == kept && copied.holds(by_parity) &&
           copied_keys.holds(first_keys) && copied_values.holds(first_values) && alone.holds(over(keys, first_keys)) &&
           in.holds(over(keys, first_keys)) && beside.holds(over(values, first_values));
  });
}

struct IsAbove {
  int limit;

  __host__ __device__ bool operator()(int item) const { return item > limit; }
};

// A predicate, flags over an array and over a counting iterator, and both in place.
std::string selections() {
  return for_each_case<SelectingGpu, Policy<1024, 32, 4>>([](auto& one) {
    const auto flags = one.template values<int>();
    const auto items = one.template values<long>();
    const IsAbove is_kept{std::array{INT_MIN, 0, INT_MAX / 50 * 49, INT_MAX}.at(one.place() % 4)};
    std::vector<int> kept_flags;
    std::vector<long> kept_items;
    std::vector<long> places;
    std::vector<int> other_flags;
    std::vector<long> other_items;
    for (std::size_t i = 0; i < one.size; ++i) {
      (is_kept(flags[i]) ? kept_flags : other_flags).push_back(flags[i]);
      (is_kept(flags[i]) ? kept_items : other_items).push_back(items[i]);
      places.insert(places.end(), is_kept(flags[i]) ? 1 : 0, static_cast<long>(i));
    }

    const DeviceBuffer<int> stencil(flags, one.place());
    const DeviceBuffer<long> in(items, one.place());
    const DeviceBuffer<int> copied_flags(places.size(), one.place());
    const DeviceBuffer<long> copied_items(places.size(), one.place());
    const DeviceBuffer<long> indices(places.size(), one.place());
    const auto counted = thrust::make_counting_iterator(0L);
    const auto size = static_cast<long>(one.size);
    thrust::copy_if(thrust::device, stencil.data(), stencil.data() + size, copied_flags.data(), is_kept);
    thrust::copy_if(thrust::device, in.data(), in.data() + size, stencil.data(), copied_items.data(), is_kept);
    thrust::copy_if(thrust::device, counted, counted + size, stencil.data(), indices.data(), is_kept);
    thrust::remove_if(thrust::device, in.data(), in.data() + size, stencil.data(), is_kept);
    const auto left =
        thrust::remove_if(thrust::device, stencil.data(), stencil.data() + size, is_kept) - stencil.data();
    return left == std::ssize(other_flags) && copied_flags.holds(kept_flags) && copied_items.holds(kept_items) &&
           indices.holds(places) && in.holds(over(items, other_items)) && stencil.holds(over(flags, other_flags));
  });
}

struct RunOf {
  long length;

  __host__ __device__ int operator()(long place) const { return static_cast<int>(place / length); }
};

std::string past_32_bits() {
  constexpr long runs = 5'000'000;
  constexpr long length = 1001;
  const auto keys = thrust::make_transform_iterator(thrust::make_counting_iterator(0L), RunOf{length});
  const DeviceBuffer<int> out(runs, 0);
  const DeviceBuffer<long> count(1, 0);
  std::size_t bytes = 0;
  require(cub::DeviceSelect::Unique(nullptr, bytes, keys, out.data(), count.data(), runs * length));
  const DeviceBuffer<char> storage(bytes, 0);
  require(cub::DeviceSelect::Unique(storage.data(), bytes, keys, out.data(), count.data(), runs * length));
  std::vector<int> expected(runs);
  std::iota(expected.begin(), expected.end(), 0);
  return count.holds({runs}) && out.holds(expected) ? "" : std::to_string(runs * length) + " items\n";
}

} // namespace
} // namespace primtune::native::testing

int main(int count, char** words) {
  using namespace primtune::native::testing;
  const std::map<std::string, std::function<std::string()>> parts{
      {"cases", all_cases}, {"uniques", uniques}, {"selections", selections}, {"huge", past_32_bits}};
  if (count < 2 || !parts.contains(words[1])) {
    std::puts("usage: proof cases|uniques|selections|huge [SEEDS]");
    return 2;
  }
  SelectingGpu::seeds = count > 2 ? static_cast<unsigned>(std::stoul(words[2])) : SelectingGpu::seeds;
  const std::string failures = parts.at(words[1])();
  std::fputs(failures.c_str(), stdout);
  return failures.empty() ? 0 : 1;
}
