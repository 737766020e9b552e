// Calls that must take a row, and calls that must not. The rows are in selection_test.cpp.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/device_ptr.h>
#include <thrust/functional.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>

#include <functional>

// NOLINTBEGIN(modernize-use-transparent-functors): the typed ones are what is tested
namespace {

void* at = nullptr;
size_t bytes = 0;

template <class T> T* of() { return static_cast<T*>(at); }
template <class T> thrust::device_ptr<T> thrust_of() { return thrust::device_pointer_cast(of<T>()); }

} // namespace

struct OwnPlus {
  __host__ __device__ double operator()(double left, double right) const { return left + right; }
};

void calls_that_take_a_row() {
  using cub::DeviceScan;
  DeviceScan::InclusiveSum(at, bytes, of<const unsigned>(), of<unsigned>(), 9);
  DeviceScan::ExclusiveScan(at, bytes, of<int>(), of<int>(), cuda::std::plus<>{}, cub::FutureValue<int>(of<int>()), 9L);
  DeviceScan::InclusiveScan(at, bytes, thrust_of<const float>(), thrust_of<float>(), std::plus<float>{}, 9);
  thrust::inclusive_scan(thrust_of<short>(), thrust_of<short>() + 9, thrust_of<short>(), cuda::maximum<>{});
  cub::DeviceReduce::ReduceByKey(at, bytes, thrust_of<int>(), of<int>(), of<int>(), of<int>(), of<long>(),
                                 cuda::std::plus<>{}, 9);
  cub::DeviceRunLengthEncode::Encode(at, bytes, thrust_of<int>(), of<int>(), of<long long>(), of<int>(), 9);
  cub::DeviceRunLengthEncode::NonTrivialRuns(at, bytes, thrust_of<int>(), of<int>(), of<int>(), of<int>(), 9);
  cub::DeviceRunLengthEncode::NonTrivialRuns(at, bytes, of<char>(), of<int>(), of<int>(), of<int>(), 9);
}

// Later versions deprecate some of Thrust's spellings.
_CCCL_SUPPRESS_DEPRECATED_PUSH

void other_spellings() {
  using cub::DeviceScan;
  const cuda::std::plus<> sum;
  DeviceScan::InclusiveScan(at, bytes, of<long>(), of<long>(), cuda::std::plus<long>{}, 9);
  DeviceScan::InclusiveScan(at, bytes, of<float>(), of<float>(), thrust::plus<float>{}, 9);
  DeviceScan::InclusiveScan(at, bytes, of<float>(), of<float>(), cuda::maximum<float>{}, 9);
  DeviceScan::InclusiveScan(at, bytes, of<int>(), of<int>(), thrust::minimum<int>{}, 9);
  DeviceScan::ExclusiveScan(at, bytes, of<long long>(), of<long long>(), sum, 0, 9);
  DeviceScan::ExclusiveScan(at, bytes, of<double>(), of<double>(), sum, 1.0F, 9);
  DeviceScan::InclusiveScanInit(at, bytes, of<double>(), of<double>(), cuda::maximum<>{}, 1.0, 9);
  // Thrust accumulates narrow values as they are, and `sum`'s row was measured with an int.
  thrust::inclusive_scan(thrust_of<char>(), thrust_of<char>() + 9, thrust_of<char>(), sum);
  cub::DeviceRunLengthEncode::Encode(at, bytes, of<bool>(), of<bool>(), of<int>(), of<int>(), 9);
  cub::DeviceRunLengthEncode::Encode(at, bytes, of<int>(), thrust::make_discard_iterator(), of<int>(), of<int>(), 9);
  cub::DeviceReduce::ReduceByKey(at, bytes, of<int>(), of<int>(), thrust::constant_iterator<long>(1), of<long>(),
                                 of<int>(), sum, 9);
  cub::DeviceReduce::ReduceByKey(at, bytes, of<int>(), of<int>(), thrust::counting_iterator<int>(0), of<int>(),
                                 of<int>(), cuda::minimum<int>{}, 9);
}

// Each differs in one way from a call that has a row, and no call above has that row.
void calls_that_keep_stock() {
  using cub::DeviceScan;
  DeviceScan::InclusiveSum(at, bytes, thrust::counting_iterator<double>(0), of<double>(), 9);
  DeviceScan::InclusiveSum(at, bytes, of<double>(), of<float>(), 9);
  DeviceScan::InclusiveSum(at, bytes, of<double>(), of<double>(), 9L);
  DeviceScan::InclusiveScan(at, bytes, of<double>(), of<double>(), OwnPlus{}, 9);
  const auto add = [] __host__ __device__(double left, double right) { return left + right; };
  DeviceScan::InclusiveScan(at, bytes, of<double>(), of<double>(), add, 9);
  DeviceScan::InclusiveSum(at, bytes, thrust::make_transform_iterator(of<double>(), cuda::std::negate<double>{}),
                           of<double>(), 9);
  DeviceScan::InclusiveScan(at, bytes, of<double>(), of<double>(), cuda::std::plus<float>{}, 9);
  // This initial value widens the accumulator.
  DeviceScan::ExclusiveScan(at, bytes, of<float>(), of<float>(), cuda::std::plus<>{}, 1.0, 9);
  cub::DeviceReduce::ReduceByKey(at, bytes, of<long>(), of<long>(), thrust::constant_iterator<int>(1), of<long>(),
                                 of<int>(), cuda::std::plus<>{}, 9);
  // Narrow values share CUB's policy hub with int values.
  cub::DeviceReduce::ReduceByKey(at, bytes, of<long>(), of<long>(), of<short>(), of<short>(), of<int>(),
                                 cuda::std::plus<>{}, 9);
  cub::DeviceRunLengthEncode::Encode(at, bytes, thrust::counting_iterator<long>(0), of<long>(), of<int>(), of<int>(),
                                     9);
  cub::DeviceRunLengthEncode::NonTrivialRuns(at, bytes, of<long>(), of<long>(), of<int>(), of<int>(), 9);
}
_CCCL_SUPPRESS_DEPRECATED_POP
// NOLINTEND(modernize-use-transparent-functors)

// Every field of the rows, written out a second time in CUB's own terms.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
namespace fields {

using namespace primtune;
namespace delays = primtune::cub::detail;

template <class Rows> struct only;
template <class Row> struct only<primtune::detail::rows<Row>> : Row {};

template <class Rows, class Delay>
__device__ constexpr bool has(int threads, int items, int load, int modifier, int scan) {
  using row = only<Rows>;
  return row::BLOCK_THREADS == threads && row::ITEMS_PER_THREAD == items && row::LOAD_ALGORITHM == load &&
         row::LOAD_MODIFIER == modifier && row::SCAN_ALGORITHM == scan &&
         cuda::std::is_same_v<typename row::detail::delay_constructor_t, Delay>;
}

using a = scan::rows<int, sum, inclusive, int>;
using b = scan::rows<int, sum, exclusive, long>;
using c = scan::rows<float, std_plus<float>, inclusive, int>;
using d = scan::rows<short, maximum, inclusive, int>;
using e = reduce_by_key::rows<int, int, sum, int>;
using f = encode::rows<int, long, int>;
using g = non_trivial_runs::rows<int, int, int>;
using h = non_trivial_runs::rows<char, int, int>;

using namespace ::cub;

static_assert(has<a, delays::no_delay_constructor_t<10>>(64, 3, BLOCK_LOAD_DIRECT, LOAD_DEFAULT, BLOCK_SCAN_RAKING));
static_assert(has<b, delays::fixed_delay_constructor_t<21, 20>>(96, 4, BLOCK_LOAD_VECTORIZE, LOAD_CA,
                                                                BLOCK_SCAN_RAKING_MEMOIZE));
static_assert(has<c, delays::exponential_backoff_constructor_t<31, 30>>(160, 5, BLOCK_LOAD_TRANSPOSE, LOAD_CG,
                                                                        BLOCK_SCAN_WARP_SCANS));
static_assert(has<d, delays::exponential_backoff_jitter_constructor_t<41, 40>>(224, 2, BLOCK_LOAD_WARP_TRANSPOSE,
                                                                               LOAD_CS, BLOCK_SCAN_WARP_SCANS));
static_assert(has<e, delays::exponential_backoff_jitter_window_constructor_t<51, 50>>(
    288, 3, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED, LOAD_LDG, BLOCK_SCAN_RAKING));
static_assert(has<f, delays::exponential_backon_jitter_window_constructor_t<61, 60>>(352, 2, BLOCK_LOAD_DIRECT, LOAD_CA,
                                                                                     BLOCK_SCAN_WARP_SCANS));
static_assert(has<g, delays::exponential_backon_jitter_constructor_t<71, 70>>(416, 3, BLOCK_LOAD_DIRECT, LOAD_CG,
                                                                              BLOCK_SCAN_WARP_SCANS));
static_assert(has<h, delays::exponential_backon_constructor_t<81, 80>>(480, 2, BLOCK_LOAD_DIRECT, LOAD_CS,
                                                                       BLOCK_SCAN_WARP_SCANS));
static_assert(only<a>::STORE_ALGORITHM == BLOCK_STORE_DIRECT && only<b>::STORE_ALGORITHM == BLOCK_STORE_TRANSPOSE &&
              only<c>::STORE_ALGORITHM == BLOCK_STORE_WARP_TRANSPOSE &&
              only<d>::STORE_ALGORITHM == BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED);
static_assert(only<g>::STORE_WARP_TIME_SLICING && !only<h>::STORE_WARP_TIME_SLICING);

} // namespace fields
#endif
