// An operator in which nvcc may fuse either product with the sum, beside a built-in one.
#include <cub/device/device_scan.cuh>

struct AddSquares {
  __host__ __device__ float operator()(float earlier, float later) const {
    return (earlier * earlier) + (later * later);
  }
};

cudaError_t both(void* storage, size_t& bytes, const float* in, float* out) {
  const cudaError_t error = cub::DeviceScan::InclusiveSum(storage, bytes, in, out, 9);
  return error != cudaSuccess ? error : cub::DeviceScan::InclusiveScan(storage, bytes, in, out, AddSquares{}, 9);
}
