// The calls that `primtune optimize` is tested on.
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/transform_iterator.h>

#ifdef EVERY_OPERATION
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/reduce.h>
#endif

#include "made_up_calls.cuh"

#ifndef FACTOR
#define FACTOR 3
#endif

namespace {

#ifdef BORROWED_STORAGE
// A count of another type makes the query another call.
void scans() {
  int* const totals = output<int>();
  make("borrows", 20, [&, items = input<int>()](void* storage, size_t& bytes) {
    return storage == nullptr ? cub::DeviceScan::InclusiveSum(storage, bytes, items, totals, size_t{many})
                              : cub::DeviceScan::InclusiveSum(storage, bytes, items, totals, many);
  });
}
#else
// The lambdas have one shape, and so their scans have one key.
void scans() {
  const auto scaled =
      thrust::make_transform_iterator(input<int>(), [] __host__ __device__(int x) { return FACTOR * x; });
  int* const totals = output<int>();
  MAKE("scaled", 20, cub::DeviceScan::InclusiveSum, scaled, totals, many);
#ifndef EVERY_OPERATION
  const auto squared = thrust::make_transform_iterator(input<int>(), [] __host__ __device__(int x) { return x * x; });
  MAKE("squared", 1, cub::DeviceScan::InclusiveSum, squared, totals, 100);
  MAKE("cold", 1, cub::DeviceScan::InclusiveSum, input<double>(), output<double>(), 100);
#endif
}
#endif

#ifdef EVERY_OPERATION
struct Pair {
  int count;
  double total;
};

void runs() {
  const auto add = [] __host__ __device__(Pair a, Pair b) { return Pair{a.count + b.count, a.total + b.total}; };
  const auto mean = [] __host__ __device__(Pair pair) { return pair.total / pair.count; };
  int* const keys = input<int>();
  MAKE("means", 2, cub::DeviceReduce::ReduceByKey, keys, thrust::make_discard_iterator(), input<Pair>(),
       thrust::make_transform_output_iterator(output<double>(), mean), input<int>(), add, many);
  MAKE("encode", 2, cub::DeviceRunLengthEncode::Encode, keys, output<int>(), output<int>(), input<int>(), many);
  MAKE("long runs", 2, cub::DeviceRunLengthEncode::NonTrivialRuns, keys, output<int>(), output<int>(), input<int>(),
       many);
  std::printf("thrust\n");
  // Thrust's kernel is named after this iterator, and not the pointer within it.
  const thrust::device_ptr<int> wrapped(keys);
  thrust::reduce_by_key(thrust::device, wrapped, wrapped + many, input<float>(), output<int>(), output<float>());
}
#endif

#ifdef BY_KEY
void scans_by_key() {
  const auto near = [] __host__ __device__(short earlier, short later) { return later - earlier < 2; };
  MAKE("totals by key", 20, cub::DeviceScan::ExclusiveSumByKey, input<short>(), input<long>(), output<long>(), many,
       near);
}
#endif

} // namespace

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  scans();
#ifdef EVERY_OPERATION
  runs();
#endif
#ifdef BY_KEY
  scans_by_key();
#endif
}
