// A call of each kind that takes a row, and some that take none. They are compiled and never made.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

#include <cuda/std/array>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/reduce.h>

struct Later {
  template <class T> __host__ __device__ T operator()(const T& /*earlier*/, const T& later) const { return later; }
};

using cub::DeviceReduce;
using cub::DeviceRunLengthEncode;
using cub::DeviceScan;

template <class T> T* data() { return nullptr; }

void exact(void* at, size_t& bytes) {
  DeviceScan::InclusiveScan(at, bytes, thrust::device_ptr<int>(), data<int>(), cuda::std::plus<int>{}, 9);
  DeviceScan::InclusiveScanInit(at, bytes, data<double>(), data<double>(), cuda::maximum<>{}, 1, 9);
  DeviceScan::InclusiveScan(at, bytes, data<short>(), data<short>(), cuda::std::plus<short>{}, 9);
  DeviceRunLengthEncode::Encode(at, bytes, data<bool>(), thrust::discard_iterator<>(), data<int>(), data<int>(), 9);
  DeviceReduce::ReduceByKey(at, bytes, data<int>(), data<int>(), thrust::counting_iterator<int>(0), data<int>(),
                            data<int>(), cuda::minimum<>{}, 9);
}

void by_class(void* at, size_t& bytes) {
  // The initial value widens the accumulator.
  DeviceScan::ExclusiveScan(at, bytes, data<int>(), data<int>(), cuda::std::plus<>{}, 0L, 9);
  DeviceRunLengthEncode::NonTrivialRuns(at, bytes, thrust::reverse_iterator<int*>(), data<int>(), data<int>(),
                                        data<int>(), 9);
  DeviceReduce::ReduceByKey(at, bytes, data<short>(), data<short>(), thrust::constant_iterator<int>(1), data<long>(),
                            data<int>(), cuda::std::plus<>{}, 9);
}

void through_thrust() {
  thrust::reduce_by_key(thrust::device, data<int>(), data<int>() + 9, data<float>(), data<int>(), data<float>());
  thrust::reduce_by_key(thrust::device, data<long>(), data<long>() + 9, data<int>(), data<long>(), data<int>());
}

void without_rows(void* at, size_t& bytes) {
  using Wide = cuda::std::array<long, 5>;
  DeviceScan::InclusiveScan(at, bytes, data<float>(), data<float>(), Later{}, 9);
  DeviceScan::InclusiveScan(at, bytes, data<const Wide>(), thrust::reverse_iterator<Wide*>(), Later{}, 9);
}
