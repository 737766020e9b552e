// Calls that stock CUB compiles, most of them with one argument that lacks something which the native kernels use.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/device_ptr.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): the iterators are aggregates
template <class Self> struct OverInts {
  using value_type = int;
  using difference_type = long;
  using pointer = int*;
  using reference = int&;
  using iterator_category = std::random_access_iterator_tag;

  int* ints;

  __host__ __device__ int& operator*() const { return *ints; }
  template <class Index> __host__ __device__ int& operator[](Index i) const { return ints[i]; }
  template <class Index> __host__ __device__ Self operator+(Index i) const { return {{ints + i}}; }
  template <class Index> __host__ __device__ void operator+=(Index i) { ints += i; }
};

// With these two, a long is ambiguous.
struct TwoSubscripts : OverInts<TwoSubscripts> {
  __host__ __device__ int& operator[](int i) const { return ints[i]; }
  __host__ __device__ int& operator[](unsigned i) const { return ints[i]; }
};

struct TwoSums : OverInts<TwoSums> {
  __host__ __device__ TwoSums operator+(int i) const { return {{ints + i}}; }
  __host__ __device__ TwoSums operator+(unsigned i) const { return {{ints + i}}; }
};

struct NotAsATemporary : OverInts<NotAsATemporary> {
  __host__ __device__ int& operator[](long i) const& { return ints[i]; }
  int& operator[](long i) && = delete;
};

// With these two, an unsigned number is ambiguous.
struct TwoAssignments : OverInts<TwoAssignments> {
  __host__ __device__ TwoAssignments operator*() const { return *this; }
  __host__ __device__ void operator=(int number) const { *ints = number; }
  __host__ __device__ void operator=(long number) const { *ints = static_cast<int>(number); }
};

// To the host's compiler, both of these return void.
struct Deduced : OverInts<Deduced> {
  __device__ auto operator[](long i) const { return ints[i] / 2; }
  __device__ auto operator+(long i) const { return Deduced{{ints + i}}; }
};

// With a device lambda, it is an error to ask for the type of its subscript on the host.
template <class Function> struct Computed : OverInts<Computed<Function>> {
  Function function;

  __host__ __device__ auto operator[](long i) const { return cuda::std::invoke(function, this->ints[i]); }
  __host__ __device__ Computed operator+(long i) const { return {{this->ints + i}, function}; }
};

// NOLINTNEXTLINE(cppcoreguidelines-special-member-functions)
struct Unmovable {
  int x;

  Unmovable() = default;
  Unmovable(const Unmovable&) = default;
  Unmovable(Unmovable&&) = delete;
  Unmovable& operator=(const Unmovable&) = default;
};

struct Explicit {
  int x;

  __host__ __device__ explicit Explicit(int given = 0) : x(given) {}
};

struct First {
  template <class T> __host__ __device__ T operator()(const T& first, const T& /*second*/) const { return first; }
};

struct Always {
  template <class T> __host__ __device__ bool operator()(const T& /*item*/) const { return true; }
};

// Given an unsigned 0, it would write 2^32 - 1.
struct OneLess {
  template <class Number> __host__ __device__ long operator()(Number number) const { return number - 1; }
};

void iterators(std::size_t& bytes, int* ints, float* keys, long* values) {
  const TwoSubscripts subscripts{{ints}};
  const TwoSums sums{{ints}};
  cub::DeviceScan::InclusiveSum(nullptr, bytes, subscripts, ints, 9);
  cub::DeviceScan::InclusiveSumByKey(nullptr, bytes, ints, ints, sums, 9);
  cub::DeviceReduce::ReduceByKey(nullptr, bytes, ints, subscripts, ints, ints, ints, First{}, 9);
  cub::DeviceSelect::Flagged(nullptr, bytes, subscripts, ints, ints, ints, 9);
  cub::DeviceSelect::Unique(nullptr, bytes, NotAsATemporary{{ints}}, ints, ints, 9);
  cub::DeviceSelect::UniqueByKey(nullptr, bytes, ints, ints, ints, subscripts, ints, 9);
  cub::DeviceSegmentedReduce::Reduce(nullptr, bytes, ints, sums, 9, ints, ints + 1, First{}, 0);
  cub::DeviceSegmentedRadixSort::SortPairs(nullptr, bytes, keys, keys, values, values, 9, 9, ints, subscripts);
}

void items(std::size_t& bytes, int* ints, Unmovable* unmovables, Explicit* explicits) {
  cub::DeviceScan::ExclusiveScanByKey(nullptr, bytes, ints, unmovables, unmovables, First{}, *unmovables, 9);
  cub::DeviceSelect::If(nullptr, bytes, unmovables, unmovables, ints, 9, Always{});
  cub::DeviceSegmentedReduce::Reduce(nullptr, bytes, explicits, explicits, 9, ints, ints + 1, First{}, Explicit());
}

void counts(std::size_t& bytes, int* ints, long* longs) {
  const auto one_less = thrust::make_transform_output_iterator(longs, OneLess{});
  cub::DeviceRunLengthEncode::NonTrivialRuns(nullptr, bytes, ints, one_less, ints, ints, 9);
  cub::DeviceRunLengthEncode::Encode(nullptr, bytes, ints, ints, ints, one_less, 9);
  cub::DeviceRunLengthEncode::Encode(nullptr, bytes, ints, ints, ints, TwoAssignments{{ints}}, 9);
}

// These lack nothing.
void native_ones(std::size_t& bytes, int* ints) {
  const auto backwards = thrust::make_reverse_iterator(thrust::device_pointer_cast(ints));
  cub::DeviceRunLengthEncode::NonTrivialRuns(nullptr, bytes, Deduced{{ints}}, backwards, ints, ints, 9);
  cub::DeviceRunLengthEncode::Encode(nullptr, bytes, ints, ints, ints, thrust::make_discard_iterator(), 9);
  const auto twice = [] __device__(int x) { return 2 * x; };
  cub::DeviceScan::InclusiveScan(nullptr, bytes, Computed<decltype(twice)>{{ints}, twice}, ints, First{}, 9);
}
