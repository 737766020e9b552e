// Calls that stock CUB compiles, on types and functions that get in the way of generic code. A test writes
// same_names.hpp, with a function of the program's for each name that the headers give to one of theirs.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

namespace program {

// A call that so much as considers such a function fails, whichever overload it would choose.
template <class... Arguments> struct Trap {
  static_assert(sizeof...(Arguments) == 99, "an unqualified call has found a function of the program's");
  using type = void;
};

#define PROGRAMS_OWN(NAME)                                                                                             \
  template <class... Arguments> typename Trap<Arguments...>::type NAME(Arguments&&...);                                \
  template <auto, auto..., class... Arguments> typename Trap<Arguments...>::type NAME(Arguments&&...);                 \
  template <class, class... Arguments> typename Trap<Arguments...>::type NAME(Arguments&&...);
#if __has_include("same_names.hpp")
#include "same_names.hpp"
#endif

struct Point {
  int x;
  int y;

  __host__ __device__ bool operator==(const Point& other) const { return x == other.x; }
};

struct WithAddress {
  int x;

  __host__ __device__ const int* operator&() const { return &x; }
};

struct First {
  template <class T> __host__ __device__ T operator()(const T& first, const T& /*second*/) const { return first; }
};

// With a member, the kernels take other paths.
struct Second {
  int unused = 0;

  template <class T> __host__ __device__ T operator()(const T& /*first*/, const T& second) const { return second; }
};

struct Always {
  template <class T> __host__ __device__ bool operator()(const T& /*item*/) const { return true; }
};

struct ToPoint {
  __host__ __device__ Point operator()(int x) const { return {x, x}; }
};

struct Same {
  __host__ __device__ int operator()(int x) const { return x; }
};

struct Signed {
  template <class Count> __host__ __device__ long operator()(Count count) const {
    static_assert(cuda::std::is_signed_v<Count>);
    return count;
  }
};

} // namespace program

using namespace program;

void folds(std::size_t& bytes, Point* points, int* ints, void** addresses) {
  const auto made = thrust::make_transform_iterator(ints, ToPoint{});
  cub::DeviceScan::InclusiveScan(nullptr, bytes, made, points, First{}, 9);
  cub::DeviceScan::InclusiveScan(nullptr, bytes, points, points, Second{}, 9);
  cub::DeviceScan::InclusiveScanByKey(nullptr, bytes, points, points, points, First{}, 9);
  cub::DeviceScan::ExclusiveScanByKey(nullptr, bytes, ints, addresses, addresses, Second{}, static_cast<void*>(ints),
                                      9);
  cub::DeviceScan::InclusiveScanByKey(nullptr, bytes, points, points, points, Second{}, 9);
  cub::DeviceScan::InclusiveSumByKey(nullptr, bytes, points, thrust::constant_iterator<int>(1), ints, 9);
  cub::DeviceReduce::ReduceByKey(nullptr, bytes, points, points, points, points, ints, First{}, 9);
  cub::DeviceReduce::ReduceByKey(nullptr, bytes, points, points, points, points, ints, Second{}, 9);
  cub::DeviceRunLengthEncode::Encode(nullptr, bytes, points, points, ints, ints, 9);
  cub::DeviceRunLengthEncode::NonTrivialRuns(nullptr, bytes, points, ints, ints, ints, 9);
}

void selections(std::size_t& bytes, Point* points, int* ints, WithAddress* others, bool (*predicate)(int)) {
  const auto count = thrust::make_transform_output_iterator(ints, Signed{});
  cub::DeviceSelect::If(nullptr, bytes, ints, ints, count, 9, predicate);
  cub::DeviceSelect::If(nullptr, bytes, others, others, ints, 9, Always{});
  cub::DeviceSelect::Flagged(nullptr, bytes, points, ints, points, ints, 9);
  cub::DeviceSelect::Flagged(nullptr, bytes, thrust::counting_iterator<long>(0), ints, ints, ints, 9);
  cub::DeviceSelect::UniqueByKey(nullptr, bytes, points, points, points, points, ints, 9);
}

void segments(std::size_t& bytes, Point* points, float* keys, int* ints) {
  const auto offsets = thrust::make_transform_iterator(ints, Same{});
  cub::DeviceSegmentedReduce::Reduce(nullptr, bytes, points, points, 9, offsets, offsets + 1, First{}, Point{});
  cub::DeviceSegmentedRadixSort::SortPairs(nullptr, bytes, keys, keys, points, points, 9, 9, offsets, offsets + 1);
}
