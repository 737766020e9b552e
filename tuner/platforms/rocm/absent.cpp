// In place of what needs ROCm's headers, in a build that has none.
#include "platforms/rocm/platform.hpp"

namespace primtune {
namespace {

Error built_without_rocm() {
  return missing(
      "this primtune was built without ROCm; install HIP's headers (libamdhip64-dev, or ROCm) and build it again");
}

} // namespace

std::unique_ptr<Device> open_hip_device(int /*ordinal*/) { throw built_without_rocm(); }

std::unique_ptr<Compiler> load_hiprtc(const fs::path& /*library*/) { throw built_without_rocm(); }

} // namespace primtune
