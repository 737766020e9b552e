// Makes each call that has rows beside its twin, which keeps stock because it reads backwards. drop_in_test.cpp
// compares what the two launch.
#include "launches.hpp"

// As Xlib and programs' own headers define them.
#define Status int
#define Word unsigned short
#define f32 float
#define route 66

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/reverse_iterator.h>

static_assert(sizeof(Status) + sizeof(Word) + sizeof(f32) + route == 76, "the macros must be there still");

#undef f32
#undef route
#include "by_another_value.cuh"

namespace {

// `call` takes the storage, its size, the input, a count and a stream.
template <class Call> void with_its_twin(const std::string& name, Call call) {
  for (const int items : {0, 1, 2, 1000, 1500, 2700, many, 2'100'000'000}) {
    const std::string prefix = name + " " + std::to_string(items);
    const auto on = [&](auto input, cudaStream_t stream) {
      return [=](void* storage, size_t& bytes) { return call(storage, bytes, input, items, stream); };
    };
    const size_t stocks = make(prefix + " twin", on(thrust::make_reverse_iterator(of<int>()), nullptr));
    make(prefix, on(of<int>(), nullptr));
    make(prefix + " tight", on(of<int>(), nullptr), stocks);
    make(prefix + " captured", on(of<int>(), captured_stream()));
    make(prefix + " narrow", on(of<int>(), narrow_stream()));
  }
}

} // namespace

#define WITH_ITS_TWIN(NAME, FUNCTION, ...)                                                                             \
  with_its_twin(NAME, [&](void* storage, size_t& bytes, auto input, int items, cudaStream_t stream) {                  \
    return cub::FUNCTION(storage, bytes, input, __VA_ARGS__, items, stream);                                           \
  })

int main() {
  int* const ints = of<int>();
  const cuda::std::plus<> sum;
  WITH_ITS_TWIN("scan with a row", DeviceScan::InclusiveSum, ints);
  WITH_ITS_TWIN("scan with a crossover", DeviceScan::InclusiveScan, ints, cuda::maximum<>{});
  WITH_ITS_TWIN("scan", DeviceScan::ExclusiveScan, ints, sum, cub::FutureValue<int>(ints));
  WITH_ITS_TWIN("encode", DeviceRunLengthEncode::Encode, ints, of<long>(), ints);
  WITH_ITS_TWIN("non-trivial runs", DeviceRunLengthEncode::NonTrivialRuns, ints, ints, ints);
  WITH_ITS_TWIN("reduce by key", DeviceReduce::ReduceByKey, ints, ints, ints, ints, sum);
  for (const int items : {4999, 5000}) {
    CALL("class " + std::to_string(items), cub::DeviceScan::InclusiveSum, thrust::make_reverse_iterator(of<long>()),
         of<long>(), items);
  }
  CALL("just below the crossover", cub::DeviceScan::InclusiveScan, ints, ints, cuda::maximum<>{}, 2699);
  by_another_value::call_with(1000, 99);
  by_another_value::call_with(1000, 100);
  by_another_value::call_with(50, 100);
}
