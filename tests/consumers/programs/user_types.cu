// Each call has a policy of its own in the test's rows, so that the binary tells which took one.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "../../workloads/types.hpp"

#ifdef WITH_INCLUDE
#include <primtune/user/user_Vector_float_3.cuh>
#endif

struct Unmeasured {
  __host__ __device__ float operator()(float left, float right) const { return left + right; }
};

template <class T, class Op> cudaError_t scan(void* data, size_t& bytes, Op op) {
  return cub::DeviceScan::InclusiveScan(nullptr, bytes, static_cast<const T*>(data), static_cast<T*>(data), op, 9);
}

bool calls(void* data, size_t& bytes) {
  auto* keys = static_cast<user::Cell*>(data);
  auto* values = static_cast<user::Best*>(data);
  return scan<float>(data, bytes, Unmeasured{}) == cudaSuccess &&
         scan<user::Vector<float, 3>>(data, bytes, cuda::std::plus<>{}) == cudaSuccess &&
         cub::DeviceReduce::ReduceByKey(nullptr, bytes, keys, keys, values, values, static_cast<int*>(data),
                                        user::ArgMax{}, 9) == cudaSuccess;
}
