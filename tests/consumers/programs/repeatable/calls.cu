// Calls with PRIMTUNE_REPEATABLE, for logging_runtime.cpp. repeatable_test.cpp has their rows.
#include "../launches.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>

namespace {

using Scan = cub::DeviceScan;

struct Later {
  __device__ int operator()(int /*earlier*/, int later) const { return later; }
};

#ifdef PRIMTUNE_REPEATABLE
using primtune::repeatable::is_exact;
static_assert(is_exact<cuda::std::plus<>, int> && is_exact<std::plus<long>, long> && is_exact<cuda::minimum<>, char> &&
              is_exact<cuda::std::bit_xor<>, unsigned> && is_exact<std::bit_or<short>, short>);
static_assert(!is_exact<Later, int> && !is_exact<cuda::std::plus<float>, int> && !is_exact<cuda::maximum<>, float>);
#endif

struct Pool {
  using value_type = char;

  static char* allocate(std::ptrdiff_t /*bytes*/) { return of<char>(); }
  static void deallocate(char* /*memory*/, size_t /*bytes*/) {}
};

template <class T, class Count> auto sum(Count items, cudaStream_t stream = nullptr) {
  return
      [=](void* storage, size_t& bytes) { return Scan::InclusiveSum(storage, bytes, of<T>(), of<T>(), items, stream); };
}

void scans() {
  make("one item", sum<float>(1));
  make("in its native class", sum<float>(100));
  make("in stock's class", sum<float>(many + 1));
  make("in a policy's class", sum<float>(2 * many));
  make("in a narrow context", sum<float>(1000, narrow_stream()));
  make("huge in a graph", sum<float>(3'000'000'000L, captured_stream()));
  make("a plain row", sum<double>(many));
  make("integers in stock's class", sum<int>(many + 1));
  CALL("classes without a native kernel", Scan::ExclusiveSum, of<float>(), of<float>(), many);
  CALL("a user's operator on integers", Scan::InclusiveScan, of<int>(), of<int>(), Later{}, 100);
  Pool pool;
  std::printf("call Thrust's scan\n");
  thrust::inclusive_scan(thrust::cuda::par_nosync(pool), of<float>(), of<float>() + many + 1, of<float>());
}

void by_key() {
  CALL("reduce by key below its native class", cub::DeviceReduce::ReduceByKey, of<int>(), of<int>(), of<float>(),
       of<float>(), of<int>(), cuda::std::plus<>{}, 100);
  // Thrust's public call would wait for the count of runs.
  CALL("Thrust's reduce by key", thrust::cuda_cub::__reduce_by_key::doit_step, of<int>(), of<float>(), of<int>(),
       of<float>(), of<int>(), cuda::std::equal_to<>{}, cuda::std::plus<>{}, 100, nullptr);
  CALL("scan by key in stock's class", Scan::InclusiveSumByKey, of<int>(), of<float>(), of<float>(), many + 1);
  Pool pool;
  std::printf("call Thrust's scan by key\n");
  thrust::inclusive_scan_by_key(thrust::cuda::par_nosync(pool), of<int>(), of<int>() + many + 1, of<float>(),
                                of<float>(), cuda::std::equal_to<>{}, cuda::std::plus<>{});
}

// The size is enough for stock, whose tiles are larger.
bool refuses_too_little() {
  size_t bytes = 32768;
  std::printf("call too little storage\nsize %zu\n", bytes);
  return sum<float>(many - 1)(of<char>(), bytes) == cudaErrorInvalidValue;
}

} // namespace

int main() {
  scans();
  by_key();
  return refuses_too_little() ? 0 : 1;
}
