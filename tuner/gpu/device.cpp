#include "gpu/device.hpp"

#include "base/error.hpp"
#include "base/process.hpp"

#include <filesystem>

namespace primtune {
namespace {

// The platform has GPUs, but not that many.
struct OrdinalOutOfRange : Error {
  explicit OrdinalOutOfRange(const Error& error) : Error(error) {}
};

} // namespace

void require_ordinal(int ordinal, int count, Vendor vendor) {
  if (ordinal < count) {
    return;
  }
  std::string restrictions;
  for (const std::string& name : vendor == Vendor::amd
                                     ? Strings{"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}
                                     : Strings{"CUDA_VISIBLE_DEVICES"}) {
    if (const std::optional<std::string> value = environment_variable(name.c_str())) {
      restrictions += fmt::format(" {} {}={}", restrictions.empty() ? "under" : "and", name, printable(*value));
    }
  }
  throw OrdinalOutOfRange(missing("there is no GPU {}: {} sees {}{}, which --device numbers from 0", ordinal,
                                  vendor == Vendor::amd ? "HIP" : "CUDA", count, restrictions));
}

std::unique_ptr<Device> open_device(std::optional<Vendor> vendor, int ordinal) {
  if (vendor) {
    return *vendor == Vendor::amd ? open_hip_device(ordinal) : open_cuda_device(ordinal);
  }
  try {
    return open_cuda_device(ordinal);
  } catch (const OrdinalOutOfRange&) {
    throw;
  } catch (const Error&) {
    // Without AMD's kernel driver, what NVIDIA's lacks is the more useful thing to hear.
    if (std::error_code ignored; !std::filesystem::exists("/dev/kfd", ignored)) {
      throw;
    }
  }
  return open_hip_device(ordinal);
}

} // namespace primtune
