// As much of HIP as opening a GPU takes. GPU n has a UUID of bytes n, and n GiB free.
#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstdio>

namespace {

std::size_t current_device = 0;

} // namespace

hipError_t hipGetDeviceCount(int* count) {
  *count = 3;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  current_device = static_cast<std::size_t>(device);
  return hipSuccess;
}

hipError_t hipMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = current_device << 30U;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  std::snprintf(&properties->name[0], sizeof(properties->name), "card %d", device);
  std::snprintf(&properties->gcnArchName[0], sizeof(properties->gcnArchName), "gfx90a");
  return hipSuccess;
}

hipError_t hipDeviceGetUuid(hipUUID* uuid, hipDevice_t device) {
  std::fill_n(&uuid->bytes[0], sizeof(hipUUID), static_cast<char>(device));
  return hipSuccess;
}

hipError_t hipDriverGetVersion(int* /*version*/) { return hipSuccess; }
hipError_t hipStreamCreateWithFlags(hipStream_t* /*stream*/, unsigned /*flags*/) { return hipSuccess; }
hipError_t hipHostMalloc(void** /*memory*/, std::size_t /*bytes*/, unsigned /*flags*/) { return hipSuccess; }
hipError_t hipHostGetDevicePointer(void** /*device*/, void* /*host*/, unsigned /*flags*/) { return hipSuccess; }
