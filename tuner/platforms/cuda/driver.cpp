#include "platforms/cuda/driver.hpp"

#include "measure/worker/device.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune {
namespace {

// Of the newest CUDA that the driver supports: 12080 is 12.8.
int driver_version() {
  int version = 0;
  PRIMTUNE_FIND(cuda_driver(), cuDriverGetVersion)(&version);
  return version;
}

std::string cuda_name(int version) { return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10); }

// Any driver of a major version runs what its toolkits build.
std::string driver_for(int major) {
  static const std::map<int, int> first_releases{{12, 525}, {13, 580}};
  return fmt::format("a driver for CUDA {}{}", major,
                     first_releases.contains(major) ? fmt::format(" (release {} or later)", first_releases.at(major))
                                                    : "");
}

void require_driver_for_toolkit() {
  if (const CudaInstallation toolkit = find_cuda(); toolkit.version.major > driver_version() / 1000) {
    throw missing("the NVIDIA driver is for {}, and the CUDA {} in {} needs {}. Update the driver, or choose an older "
                  "toolkit with CUDA_HOME.",
                  cuda_name(driver_version()), toolkit.version_name(), toolkit.root.string(),
                  driver_for(toolkit.version.major));
  }
}

} // namespace

const SharedLibrary& cuda_driver() {
  static const SharedLibrary library = [] {
    try {
      return SharedLibrary("libcuda.so.1");
    } catch (const Error&) {
      throw missing("no GPU was found: the NVIDIA driver (libcuda.so.1) is not installed");
    }
  }();
  return library;
}

const SharedLibrary& cuda_driver_with(const char* symbol) {
  constexpr int built_with = CUDA_VERSION;
  if (!cuda_driver().has(symbol) && driver_version() / 1000 < built_with / 1000) {
    throw missing("the NVIDIA driver is for {}, and this primtune was built with {}, so it needs {}. Update the "
                  "driver, or build primtune with an older toolkit.",
                  cuda_name(driver_version()), cuda_name(built_with), driver_for(built_with / 1000));
  }
  return cuda_driver();
}

void check_cuda(CUresult status, const char* call, std::source_location where) {
  if (status == CUDA_SUCCESS) {
    return;
  }
  // What a driver says of code that is too new for it, and what the runtime says of such a driver.
  constexpr int insufficient_driver = 35;
  constexpr std::array<int, 5> signs_of_an_old_driver{CUDA_ERROR_INVALID_IMAGE, CUDA_ERROR_NO_BINARY_FOR_GPU,
                                                      CUDA_ERROR_UNSUPPORTED_PTX_VERSION, CUDA_ERROR_INVALID_SOURCE,
                                                      insufficient_driver};
  if (std::ranges::count(signs_of_an_old_driver, static_cast<int>(status)) != 0) {
    require_driver_for_toolkit();
  }
  const char* text = nullptr;
  PRIMTUNE_DRIVER(cuGetErrorString)(status, &text);
  const std::string cause =
      fmt::format("{} (CUDA error {})", text != nullptr ? text : "failure", static_cast<int>(status));
  switch (status) {
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
    throw KernelFault(Outcome::crash, cause);
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    throw KernelFault(Outcome::pruned, cause);
  case CUDA_ERROR_LAUNCH_TIMEOUT:
    throw KernelFault(Outcome::timeout, cause);
  case CUDA_ERROR_NO_DEVICE:
  case CUDA_ERROR_STUB_LIBRARY:
    throw missing("no GPU was found: {}", cause);
  default:
    throw missing("{} failed at {}:{}: {}", call, fs::path(where.file_name()).filename().string(), where.line(), cause);
  }
}

} // namespace primtune
