// Scans by key for logging_runtime.cpp. scans_by_key_test.cpp has their rows.
#include "../launches.hpp"

#include <cub/device/device_scan.cuh>
#include <thrust/device_ptr.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>

#if __has_include(<cuda/__iterator/constant_iterator.h>)
#include <cuda/iterator>
using Ones = cuda::constant_iterator<int>;
#else
#include <thrust/iterator/constant_iterator.h>
using Ones = THRUST_NS_QUALIFIER::constant_iterator<int>;
#endif

namespace {

namespace algorithms = THRUST_NS_QUALIFIER;
using Scan = CUB_NS_QUALIFIER::DeviceScan;

template <int Words> struct Wide {
  int words[Words]; // NOLINT(modernize-avoid-c-arrays)
};

struct Later {
  template <class T> __device__ T operator()(const T& /*earlier*/, const T& later) const { return later; }
};

struct Near {
  int distance;

  __device__ bool operator()(int earlier, int later) const { return later - earlier < distance; }
};

struct Halved {
  __host__ __device__ int operator()(int key) const { return key / 2; }
};

struct Pool {
  using value_type = char;

  static char* allocate(std::ptrdiff_t /*bytes*/) { return of<char>(); }
  static void deallocate(char* /*memory*/, size_t /*bytes*/) {}
};

const int* const keys = of<int>();

auto sum(int items, cudaStream_t stream = nullptr) {
  return [=](void* storage, size_t& bytes) {
    return Scan::InclusiveSumByKey(storage, bytes, keys, of<float>(), of<float>(), items, cuda::std::equal_to<>{},
                                   stream);
  };
}

void in_size_classes() {
  make("one item", sum(1));
  make("one tile", sum(100));
  make("a cluster", sum(1000));
  make("in a narrow context", sum(1000, narrow_stream()));
  make("one tile in a graph", sum(100, captured_stream()));
  const size_t stocks = make("in stock's class", sum(many + 1));
  make("many tiles", sum(many - 1));
  make("in a policy's class", sum(2 * many));
  make("with the storage of a larger call", sum(many - 1), stocks);
  make("with too little for its row", sum(many - 1), 32768);
}

void of_other_types() {
  CALL("row numbers", Scan::InclusiveSumByKey, keys, Ones(1), of<int>(), 100);
  CALL("row numbers by their class", Scan::ExclusiveSumByKey, keys, Ones(1), of<int>(), 100L);
  CALL("a plain row", Scan::InclusiveSumByKey, keys, of<int>(), of<int>(), 100);
  CALL("iterators and functors", Scan::ExclusiveScanByKey, algorithms::make_transform_iterator(keys, Halved{}),
       of<Wide<3>>(), algorithms::make_discard_iterator(), Later{}, Wide<3>{}, 100, Near{2});
  CALL("a wider initial value", Scan::ExclusiveScanByKey, keys, of<int>(), of<long>(), cuda::std::plus<>{}, 5L, 100);
  CALL("too wide", Scan::InclusiveScanByKey, keys, of<Wide<9>>(), of<Wide<9>>(), Later{}, 100);
}

// Thrust folds in the type of the values, or of the initial value, where CUB would widen them.
void through_thrust() {
  Pool pool;
  const auto first = algorithms::device_pointer_cast(of<int>());
  std::printf("call Thrust's\n");
  algorithms::inclusive_scan_by_key(algorithms::cuda::par_nosync(pool), first, first + 100, of<short>(), of<short>());
}

} // namespace

int main() {
  in_size_classes();
  of_other_types();
  through_thrust();
}
