// Hot selections and segmented calls for `primtune optimize`. It prints a digest of each result, which has no rounding.
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/remove.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr int items = 1 << 25;
constexpr int rounds = 4;

__host__ __device__ unsigned scrambled(unsigned number) {
  number = (number ^ (number >> 16U)) * 0x45d9f3bU;
  return (number ^ (number >> 16U)) * 0x45d9f3bU;
}

// Runs of `length` equal numbers below `bound`.
template <class T> struct Random {
  int length;
  unsigned bound;
  __device__ T operator()(long place) const {
    return static_cast<T>((scrambled(static_cast<unsigned>(place / length)) >> 8U) % bound);
  }
};

template <class T> thrust::device_vector<T> random_runs(int length, unsigned bound) {
  thrust::device_vector<T> array(items);
  thrust::tabulate(array.begin(), array.end(), Random<T>{length, bound});
  return array;
}

template <class T> T* raw(thrust::device_vector<T>& array) { return thrust::raw_pointer_cast(array.data()); }

template <class T> struct Weighted {
  const T* array;
  __device__ unsigned long operator()(int place) const {
    return static_cast<unsigned long>(array[place]) * scrambled(place);
  }
};

template <class T> void print(const char* name, const T* array, long count) {
  const thrust::counting_iterator<int> places(0);
  const unsigned long digest =
      thrust::transform_reduce(thrust::device, places, places + count, Weighted<T>{array}, 0UL, cuda::std::plus<>{});
  std::printf("%s: %ld items, digest %016lx\n", name, count, digest);
}

template <class Call> void make(int times, Call call) {
  size_t bytes = 0;
  call(nullptr, bytes);
  thrust::device_vector<char> storage(bytes);
  for (int i = 0; i < times; ++i) {
    if (call(raw(storage), bytes) != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) {
      std::exit(EXIT_FAILURE);
    }
  }
}

#define MAKE(TIMES, FUNCTION, ...)                                                                                     \
  make(TIMES, [&](void* storage, size_t& bytes) { return FUNCTION(storage, bytes, __VA_ARGS__); })

void selections() {
  auto numbers = random_runs<int>(1, 1000);
  auto keys = random_runs<short>(5, 1000);
  auto flags = random_runs<char>(1, 2);
  thrust::device_vector<int> kept(items);
  thrust::device_vector<short> unique(items);
  thrust::device_vector<int> count(1);
  const auto is_small = [] __host__ __device__(int number) { return number < 300; };
  MAKE(rounds, cub::DeviceSelect::If, raw(numbers), raw(kept), raw(count), items, is_small);
  print("if", raw(kept), count[0]);
  MAKE(rounds, cub::DeviceSelect::Flagged, raw(keys), raw(flags), raw(unique), raw(count), items);
  print("flagged", raw(unique), count[0]);
  MAKE(rounds, cub::DeviceSelect::UniqueByKey, raw(keys), raw(numbers), raw(unique), raw(kept), raw(count), items);
  print("unique by key", raw(kept), count[0]);

  // These two are in place, so a trial that wrote to their outputs would change the results.
  long left = 0;
  long firsts = 0;
  for (int i = 0; i < rounds; ++i) {
    kept = numbers;
    left = thrust::remove_if(kept.begin(), kept.end(), is_small) - kept.begin();
    unique = keys;
    firsts = thrust::unique(unique.begin(), unique.end()) - unique.begin();
  }
  print("remove_if", raw(kept), left);
  print("unique", raw(unique), firsts);
}

void segmented_calls() {
  constexpr int length = 50;
  constexpr int segments = 1 << 16;
  thrust::device_vector<int> bounds(segments + 1);
  thrust::tabulate(bounds.begin(), bounds.end(), [] __host__ __device__(int segment) { return length * segment; });
  int* const offsets = raw(bounds);
  auto values = random_runs<float>(1, 1 << 20);
  thrust::device_vector<float> results(items);
  const auto larger = [] __host__ __device__(float first, float second) { return first < second ? second : first; };
  MAKE(4 * rounds, cub::DeviceSegmentedReduce::Reduce, raw(values), raw(results), segments, offsets, offsets + 1,
       larger, 0.0F);
  print("peaks", raw(results), segments);

  constexpr int sorted_segments = segments / 4;
  constexpr int sorted_items = length * sorted_segments;
  auto keys = random_runs<int>(1, 1 << 20);
  thrust::device_vector<int> sorted(items);
  MAKE(2, cub::DeviceSegmentedRadixSort::SortPairs, raw(keys), raw(sorted), raw(values), raw(results), sorted_items,
       sorted_segments, offsets, offsets + 1);
  print("sorted", raw(results), sorted_items);

  auto short_keys = random_runs<short>(1, 1 << 15);
  thrust::device_vector<short> spare(items);
  cub::DoubleBuffer<short> key_halves(raw(short_keys), raw(spare));
  cub::DoubleBuffer<int> value_halves(raw(keys), raw(sorted));
  MAKE(3, cub::DeviceSegmentedRadixSort::SortPairsDescending, key_halves, value_halves, sorted_items, sorted_segments,
       offsets, offsets + 1);
  print(value_halves.selector == 0 ? "in the first half" : "in the second half", value_halves.Current(), sorted_items);
}

} // namespace

int main() {
  std::printf("results:\n");
  selections();
  segmented_calls();
}
