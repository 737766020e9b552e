#include "platforms/cuda/platform.hpp"
#include "platforms/rocm/platform.hpp"

namespace primtune {

const std::vector<const Platform*>& platforms() {
  static const std::vector<const Platform*> all{&cuda_platform(), &rocm_platform()};
  return all;
}

} // namespace primtune
