// Unmodified calls of hipCUB and rocThrust, which the ROCm that lints this file lacks.
#if __has_include(<hipcub/hipcub.hpp>)
#include <hipcub/hipcub.hpp>
#include <thrust/device_ptr.h>
#include <thrust/scan.h>

bool calls(void* storage, size_t bytes, void* data) {
  const auto as = [&](auto value) { return static_cast<decltype(value)*>(data); };
#ifdef NARROW
  return rocprim::inclusive_scan(storage, bytes, as(int8_t{}), as(int8_t{}), 9, hipcub::Sum{}) == hipSuccess;
#else
  const thrust::device_ptr<float> floats(as(0.0F));
  thrust::inclusive_scan(floats, floats + 9, floats);
  return hipcub::DeviceScan::InclusiveSum(storage, bytes, as(0), as(0), 9) == hipSuccess &&
         hipcub::DeviceScan::ExclusiveSum(storage, bytes, as(0L), as(0L), 9) == hipSuccess &&
         hipcub::DeviceReduce::ReduceByKey(storage, bytes, as(0), as(0), as(0.0F), as(0.0F), as(0), hipcub::Sum{}, 9) ==
             hipSuccess &&
         hipcub::DeviceRunLengthEncode::Encode(storage, bytes, as(short{}), as(short{}), as(0), as(0), 9) == hipSuccess;
#endif
}
#endif
