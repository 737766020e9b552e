// The selections and segmented calls that `primtune optimize` is tested on. EVERY_CALL adds the rest to the first
// three.
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#ifdef EVERY_CALL
#include <thrust/copy.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/unique.h>
#endif

#include "made_up_calls.cuh"

namespace {

void selections() {
  const auto is_odd = [] __host__ __device__(int item) { return item % 2 != 0; };
  MAKE("odd", 4, cub::DeviceSelect::If, input<int>(), output<int>(), input<int>(), many, is_odd);
#ifdef EVERY_CALL
  MAKE("flagged in place", 4, cub::DeviceSelect::Flagged, in_place<short>(), input<bool>(), input<int>(), many);
  const auto near = [] __host__ __device__(long earlier, long later) { return later - earlier < 2; };
  MAKE("first of each", 4, cub::DeviceSelect::UniqueByKey, input<long>(), input<float>(), output<long>(),
       output<float>(), input<int>(), many, near);
  const thrust::device_ptr<double> items(in_place<double>());
  const thrust::counting_iterator<long> places(0);
  for (int i = 0; i < 4; ++i) {
    std::printf("thrust\n");
    thrust::unique(items, items + many);
    thrust::copy_if(thrust::device, places, places + many, input<int>(), thrust::device_ptr<long>(output<long>()),
                    is_odd);
  }
#endif
}

void segmented_calls(int segments) {
  int* const offsets = input<int>();
  const auto larger = [] __host__ __device__(float a, float b) { return a < b ? b : a; };
  MAKE("peaks", 1, cub::DeviceSegmentedReduce::Reduce, input<float>(), output<float>(), segments << 4, offsets,
       offsets + 1, larger, 0.0F);
  // Its three passes end in the other half.
  cub::DoubleBuffer<short> keys(input<short>(), output<short>());
  cub::DoubleBuffer<float> values(input<float>(), input<float>());
  MAKE("halves", 1, cub::DeviceSegmentedRadixSort::SortPairs, keys, values, many, segments << 2, offsets, offsets + 1);
  std::printf("ends in half %d\n", keys.selector);
#ifdef EVERY_CALL
  MAKE("sorted", 1, cub::DeviceSegmentedRadixSort::SortPairsDescending, input<int>(), output<int>(), input<long>(),
       output<long>(), many, segments << 1, offsets, offsets + 1);
#endif
}

} // namespace

// With an argument, the same items are in few segments.
int main(int words, char** /*argument*/) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  selections();
  segmented_calls(words > 1 ? 16 : 1024);
}
