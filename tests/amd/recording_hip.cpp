#include "amd/recording_hip.hpp"

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <map>

namespace primtune::testing {

RecordingHip& recording_hip() {
  static RecordingHip hip;
  return hip;
}

namespace {

std::map<const void*, std::string>& kernel_names() {
  static std::map<const void*, std::string> names;
  return names;
}

std::pair<dim3, dim3>& pushed_configuration() {
  static std::pair<dim3, dim3> configuration;
  return configuration;
}

} // namespace
} // namespace primtune::testing

// NOLINTBEGIN(bugprone-reserved-identifier, readability-named-parameter,
// readability-inconsistent-declaration-parameter-name)
extern "C" {

void** __hipRegisterFatBinary(const void*) { return nullptr; }
void __hipUnregisterFatBinary(void**) {}

void __hipRegisterFunction(void**, const void* handle, char*, const char* name) {
  primtune::testing::kernel_names()[handle] = name;
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t, hipStream_t) {
  primtune::testing::pushed_configuration() = {grid, block};
  return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t*, hipStream_t*) {
  std::tie(*grid, *block) = primtune::testing::pushed_configuration();
  return hipSuccess;
}

hipError_t hipLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments, size_t, hipStream_t) {
  using namespace primtune::testing;
  RecordingHip& hip = recording_hip();
  RecordedLaunch launch{kernel_names().at(handle), grid.x, static_cast<int>(block.x), {}};
  const auto kernel = std::ranges::find(hip.kernels, launch.kernel, &primtune::KernelMetadata::name);
  if (kernel == hip.kernels.end()) {
    return hipErrorInvalidDeviceFunction;
  }
  for (const primtune::KernelMetadata::Parameter& parameter : kernel->parameters) {
    const auto* bytes = static_cast<const std::byte*>(arguments[launch.arguments.size()]);
    launch.arguments.emplace_back(bytes, bytes + parameter.bytes);
  }
  hip.launches.push_back(launch);
  return hipSuccess;
}

hipError_t hipGetLastError() { return hipSuccess; }

int hipGetStreamDeviceId(hipStream_t) { return primtune::testing::recording_hip().device; }

hipError_t hipGetDevice(int* device) {
  *device = primtune::testing::recording_hip().device;
  return hipSuccess;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-named-parameter,
// readability-inconsistent-declaration-parameter-name)
