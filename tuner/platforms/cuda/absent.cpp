// In place of what needs CUDA's headers, in a build that has none.
#include "platforms/cuda/platform.hpp"

namespace primtune {
namespace {

Error built_without_cuda() {
  return missing("this primtune was built without CUDA; install the CUDA Toolkit and build it again");
}

} // namespace

std::unique_ptr<Device> open_cuda_device(int /*ordinal*/) { throw built_without_cuda(); }

std::unique_ptr<Compiler> load_nvrtc(const fs::path& /*library*/) { throw built_without_cuda(); }

std::vector<int> nvrtc_architectures(const fs::path& /*library*/) { throw built_without_cuda(); }

} // namespace primtune
