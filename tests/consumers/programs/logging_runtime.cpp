// Takes the place of the CUDA runtime. It prints each launch: the kernel, then its block size. Its one device runs
// the code for the architecture that ARCHITECTURE names in the environment, such as 90.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

namespace {

std::map<const void*, const char*>& kernel_names() {
  static std::map<const void*, const char*> names;
  return names;
}

dim3 configured_block;

cudaError_t log_launch(const void* kernel, dim3 block) {
  std::printf("launch %s %u\n", kernel_names().at(kernel), block.x);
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

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** /*arguments*/) {
  return log_launch(kernel, config->blockDim);
}

cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaSetDevice(int /*device*/) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }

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
