// Calls for `primtune inspect` to find. The files beside this have their kernels' names on each CCCL.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <functional>

namespace geo {

struct Affine {
  float scale;
  float shift;
};

struct Compose {
  __host__ __device__ Affine operator()(Affine first, Affine second) const {
    return {first.scale * second.scale, (first.shift * second.scale) + second.shift};
  }
};

template <class T, int Bits> struct Saturate {
  __host__ __device__ T operator()(T left, T right) const { return min(left + right, T{1} << Bits); }
};

enum class Cell : short {};

} // namespace geo

namespace {

struct Hidden {
  __host__ __device__ int operator()(int left, int right) const { return left ^ right; }
};

} // namespace

using cub::DeviceReduce;
using cub::DeviceRunLengthEncode;
using cub::DeviceScan;

template <class T> T* data() { return nullptr; }

void tunable(void* at, size_t& bytes) {
  DeviceScan::InclusiveSum(at, bytes, data<const int>(), data<int>(), 9);
  DeviceScan::ExclusiveSum(at, bytes, data<int>(), data<int>(), 9L);
  DeviceScan::InclusiveSum(at, bytes, data<unsigned char>(), data<unsigned char>(), 9);
  DeviceScan::InclusiveScan(at, bytes, data<float>(), data<float>(), std::plus<float>{}, 9);
  DeviceScan::ExclusiveScan(at, bytes, data<float>(), data<float>(), std::plus<float>{},
                            cub::FutureValue<float>(data<float>()), 9);
  DeviceScan::InclusiveScan(at, bytes, data<__half>(), data<__half>(), cuda::maximum<>{}, 9);
  DeviceScan::InclusiveScan(at, bytes, thrust::device_ptr<long long>(), thrust::device_ptr<long long>(),
                            cuda::minimum<>{}, 9);
  DeviceReduce::ReduceByKey(at, bytes, data<short>(), data<short>(), data<double>(), data<double>(), data<int>(),
                            cuda::std::plus<>{}, 9L);
  DeviceReduce::ReduceByKey(at, bytes, data<int>(), data<int>(), data<__nv_bfloat16>(), data<__nv_bfloat16>(),
                            data<int>(), cuda::maximum<>{}, 9);
  DeviceRunLengthEncode::Encode(at, bytes, data<int>(), data<int>(), data<long>(), data<long>(), 9);
  DeviceRunLengthEncode::NonTrivialRuns(at, bytes, data<__int128_t>(), data<int>(), data<int>(), data<int>(), 9);
#if CUB_VERSION >= 300100
  DeviceRunLengthEncode::Encode(at, bytes, data<int>(), data<int>(), data<long>(), data<long>(), 9L);
  DeviceRunLengthEncode::NonTrivialRuns(at, bytes, data<__int128_t>(), data<int>(), data<int>(), data<int>(), 9L);
#endif
}

void need_source(void* at, size_t& bytes) {
  DeviceScan::InclusiveScan(at, bytes, data<geo::Affine>(), data<geo::Affine>(), geo::Compose{}, 9);
  DeviceScan::InclusiveScan(at, bytes, data<int>(), data<int>(), geo::Saturate<int, 20>{}, 9);
  DeviceRunLengthEncode::Encode(at, bytes, data<geo::Cell>(), data<geo::Cell>(), data<int>(), data<int>(), 9);
}

void out_of_reach(void* at, size_t& bytes) {
  const auto either = [] __host__ __device__(int left, int right) { return left | right; };
  DeviceScan::InclusiveScan(at, bytes, data<int>(), data<int>(), either, 9);
  DeviceScan::InclusiveScan(at, bytes, data<int>(), data<int>(), Hidden{}, 9);
  DeviceScan::InclusiveSum(at, bytes, thrust::counting_iterator<int>(0), data<int>(), 9);
  DeviceScan::InclusiveSum(at, bytes, data<int>(), data<long>(), 9);
  DeviceScan::ExclusiveScan(at, bytes, data<float>(), data<float>(), cuda::std::plus<>{}, 0, 9);
  DeviceScan::InclusiveScanInit(at, bytes, data<double>(), data<double>(), cuda::std::plus<>{}, 1.0, 9);
  DeviceReduce::ReduceByKey(at, bytes, data<int>(), data<int>(), thrust::counting_iterator<int>(0), data<int>(),
                            data<int>(), cuda::std::plus<>{}, 9);
  DeviceReduce::Sum(at, bytes, data<int>(), data<int>(), 9);
}

void through_thrust() {
  const thrust::device_ptr<unsigned> items;
  thrust::inclusive_scan(thrust::device, items, items + 9, items);
  thrust::reduce_by_key(thrust::device, items, items + 9, items, items, items);
}
