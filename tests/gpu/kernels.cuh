// For the conformance tests, under NVRTC and hiprtc.
extern "C" {

__device__ int addend;

__global__ void write_sums(char narrow, long long* out, long long wide) {
  const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
  out[index] = index + narrow + wide + addend;
}

__global__ void write_to(int* address) { *address = 1; }
}
