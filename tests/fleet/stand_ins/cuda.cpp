// As much of NVIDIA's driver as opening a GPU takes. GPU n has the handle 100 + n, a UUID of bytes n, and n GiB free.
// It loads no module. MADE_UP_DRIVER is its version.
#include <cuda.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

constexpr int first_handle = 100;
std::array<char, 3> contexts;
std::size_t current_context = contexts.size();

} // namespace

CUresult cuInit(unsigned /*flags*/) { return CUDA_SUCCESS; }

CUresult cuDeviceGetCount(int* count) {
  *count = static_cast<int>(contexts.size());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = first_handle + ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  *context = reinterpret_cast<CUcontext>(&contexts.at(static_cast<std::size_t>(device - first_handle)));
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current_context = static_cast<std::size_t>(reinterpret_cast<char*>(context) - contexts.data());
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = current_context << 30U;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  std::snprintf(name, static_cast<std::size_t>(size), "card %d", device - first_handle);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  std::fill_n(&uuid->bytes[0], sizeof(CUuuid), static_cast<char>(device - first_handle));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* /*value*/, CUdevice_attribute /*which*/, CUdevice /*device*/) {
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  const char* const named = std::getenv("MADE_UP_DRIVER");
  *version = named == nullptr ? CUDA_VERSION : std::stoi(named);
  return CUDA_SUCCESS;
}

#ifndef WITHOUT_NEWEST_FUNCTION
CUresult cuEventElapsedTime(float* /*time*/, CUevent /*start*/, CUevent /*end*/) { return CUDA_SUCCESS; }
#endif

CUresult cuGetErrorString(CUresult /*status*/, const char** text) {
  *text = "made-up failure";
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* /*module*/, const void* /*image*/) { return CUDA_ERROR_INVALID_IMAGE; }
CUresult cuModuleUnload(CUmodule /*module*/) { return CUDA_SUCCESS; }
CUresult cuStreamCreate(CUstream* /*stream*/, unsigned /*flags*/) { return CUDA_SUCCESS; }
CUresult cuMemHostAlloc(void** /*memory*/, std::size_t /*bytes*/, unsigned /*flags*/) { return CUDA_SUCCESS; }
CUresult cuMemHostGetDevicePointer(CUdeviceptr* /*device*/, void* /*host*/, unsigned /*flags*/) { return CUDA_SUCCESS; }
