// Takes the place of the CUDA runtime. It prints each launch: the kernel, its block size, and how it starts. Its one
// device runs the code for the architecture that ARCHITECTURE names in the environment, such as 90.
#include "launches.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>

namespace {

std::map<const void*, const char*>& kernel_names() {
  static std::map<const void*, const char*> names;
  return names;
}

dim3 configured_block;
cudaError_t last_error = cudaSuccess;

cudaError_t log_launch(const void* kernel, dim3 block, const char* start = "in_turn") {
  std::printf("launch %s %u %s\n", kernel_names().at(kernel), block.x, start);
  return cudaSuccess;
}

template <class T> cudaError_t answer(T* result, T value) {
  *result = value;
  return cudaSuccess;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): these are what nvcc's host code calls
extern "C" {

void** __cudaRegisterFatBinary(void* /*binary*/) { return nullptr; }
void __cudaRegisterFatBinaryEnd(void** /*binary*/) {}
void __cudaUnregisterFatBinary(void** /*binary*/) {}
char __cudaInitModule(void** /*binary*/) { return 0; }
void __cudaRegisterVar() {}
void __cudaRegisterFunction(void** /*binary*/, const void* kernel, const char* name) { kernel_names()[kernel] = name; }

unsigned __cudaPushCallConfiguration(dim3 /*grid*/, dim3 block, size_t /*shared*/, cudaStream_t /*stream*/) {
  configured_block = block;
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* /*grid*/, dim3* block) { return answer(block, configured_block); }
cudaError_t __cudaGetKernel(const void** handle, const void* kernel) { return answer(handle, kernel); }
cudaError_t __cudaLaunchKernel(const void* kernel, dim3 /*grid*/, dim3 block) { return log_launch(kernel, block); }
// NOLINTEND(bugprone-reserved-identifier)

// CUDA 12's host code calls this one.
cudaError_t cudaLaunchKernel(const void* kernel, dim3 /*grid*/, dim3 block, void** /*arguments*/, size_t /*shared*/,
                             cudaStream_t /*stream*/) {
  return log_launch(kernel, block);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** /*arguments*/) {
  if (config->numAttrs == 0) {
    return log_launch(kernel, config->blockDim);
  }
  if (config->attrs->id != cudaLaunchAttributeClusterDimension) {
    return log_launch(kernel, config->blockDim, "overlapped");
  }
  return config->stream == narrow_stream() ? last_error = cudaErrorInvalidClusterSize
                                           : log_launch(kernel, config->blockDim, "cluster");
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return answer(status, stream == captured_stream() ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone);
}

// A sort of many segments by their sizes would wait for these. The programs leave that to the native kernels.
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaErrorNotSupported; }
cudaError_t cudaMemcpyAsync(void* /*to*/, const void* /*from*/, size_t /*bytes*/, cudaMemcpyKind /*kind*/,
                            cudaStream_t /*stream*/) {
  return cudaErrorNotSupported;
}

cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaSetDevice(int /*device*/) { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t /*error*/) { return "an error"; }
const char* cudaGetErrorString(cudaError_t /*error*/) { return "an error"; }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
  const char* architecture = std::getenv("ARCHITECTURE");
  return architecture == nullptr ? cudaErrorNoDevice : answer(&attributes->ptxVersion, std::stoi(architecture));
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  return answer(value, attribute == cudaDevAttrMultiProcessorCount ? 132 : 65535);
}

// As on a GPU, the storage that a reduction needs so depends on its policy.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* /*kernel*/, int threads,
                                                                   size_t /*shared*/, unsigned /*flags*/) {
  return answer(blocks, 2048 / threads);
}
}
