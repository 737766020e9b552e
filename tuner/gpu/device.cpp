#include "gpu/device.hpp"

#include "base/error.hpp"

#include <filesystem>

namespace primtune {

std::unique_ptr<Device> open_device(std::optional<Vendor> vendor) {
  if (vendor) {
    return *vendor == Vendor::amd ? open_hip_device() : open_cuda_device();
  }
  try {
    return open_cuda_device();
  } catch (const Error&) {
    // Without AMD's kernel driver, what NVIDIA's lacks is the more useful thing to hear.
    if (std::error_code ignored; !std::filesystem::exists("/dev/kfd", ignored)) {
      throw;
    }
  }
  return open_hip_device();
}

} // namespace primtune
