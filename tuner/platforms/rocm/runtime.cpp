#include "platforms/rocm/runtime.hpp"

#include "measure/worker/device.hpp"
#include "platforms/rocm/installation.hpp"

namespace primtune {

#ifndef __HIP_PLATFORM_NVIDIA__
const SharedLibrary& hip_runtime() {
  static const SharedLibrary library(find_rocm().runtime);
  return library;
}
#endif

void check_hip(hipError_t status, const char* call, std::source_location where) {
  if (status == hipSuccess) {
    return;
  }
  const std::string cause =
      fmt::format("{} (HIP error {})", PRIMTUNE_HIP_FUNCTION(hipGetErrorString)(status), static_cast<int>(status));
  // On AMD most faults in kernels abort the process, which the main one then records as a crash.
  switch (status) {
  case hipErrorIllegalAddress:
  case hipErrorAssert:
  case hipErrorLaunchFailure:
    throw KernelFault(Outcome::crash, cause);
  case hipErrorLaunchOutOfResources:
    throw KernelFault(Outcome::pruned, cause);
  case hipErrorLaunchTimeOut:
    throw KernelFault(Outcome::timeout, cause);
  case hipErrorNoDevice:
    throw missing("no AMD GPU was found: {}", cause);
  default:
    throw missing("{} failed at {}:{}: {}", call, fs::path(where.file_name()).filename().string(), where.line(), cause);
  }
}

} // namespace primtune
