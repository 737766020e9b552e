// Makes calls as they are measured and in other spellings. spellings_test.cpp compares the code that they launch.
#include "launches.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/functional.h>

// NOLINTBEGIN(modernize-use-transparent-functors): the typed ones are what is tested

// A call of one item keeps stock.
#define BOTH_WAYS(NAME, FUNCTION, ...)                                                                                 \
  CALL(NAME " stock", FUNCTION, __VA_ARGS__, 1);                                                                       \
  CALL(NAME " row", FUNCTION, __VA_ARGS__, many)

namespace {

// CUB's public call takes no equality.
template <class Equality> cudaError_t sum_by_key(void* storage, size_t& bytes, Equality equality, int items) {
  int* const ints = of<int>();
  return cub::DispatchReduceByKey<int*, int*, int*, int*, int*, Equality, cuda::std::plus<>, int>::Dispatch(
      storage, bytes, ints, ints, ints, ints, ints, equality, {}, items, nullptr);
}

template <class Key> cudaError_t encode(void* storage, size_t& bytes, Key* keys, int items) {
  return cub::DeviceRunLengthEncode::Encode(storage, bytes, keys, keys, of<int>(), of<int>(), items);
}

} // namespace

int main() {
  using cub::DeviceScan;
  const cuda::std::plus<> sum;
  BOTH_WAYS("plus<int>", DeviceScan::InclusiveScan, of<int>(), of<int>(), cuda::std::plus<int>{});
  BOTH_WAYS("InclusiveScanInit", DeviceScan::InclusiveScanInit, of<int>(), of<int>(), sum, 0);
  BOTH_WAYS("thrust::plus<float>", DeviceScan::InclusiveScan, of<float>(), of<float>(), thrust::plus<float>{});
  BOTH_WAYS("maximum of float", DeviceScan::InclusiveScan, of<float>(), of<float>(), cuda::maximum<>{});
  BOTH_WAYS("maximum<float>", DeviceScan::InclusiveScan, of<float>(), of<float>(), cuda::maximum<float>{});
  BOTH_WAYS("long long", DeviceScan::ExclusiveScan, of<long long>(), of<long long>(), sum, 0LL);
  BOTH_WAYS("an int to start from", DeviceScan::ExclusiveScan, of<long>(), of<long>(), sum, 0);
  BOTH_WAYS("sum by key", sum_by_key, cuda::std::equal_to<>{});
  BOTH_WAYS("equal_to<int>", sum_by_key, cuda::std::equal_to<int>{});
  BOTH_WAYS("encode of bytes", encode, of<signed char>());
  BOTH_WAYS("char keys", encode, of<char>());
  BOTH_WAYS("bool keys", encode, of<bool>());
}
// NOLINTEND(modernize-use-transparent-functors)
