#include "operations/common/native.hpp"
#include "operations/unique/operation.hpp"

namespace primtune {

OwnedImplementation native_unique() {
  return std::make_unique<NativeLookback>(
      unique_operation(), [](const Workload& /*workload*/) { return NativeLookback::Traits{.takes_steps = true}; });
}

} // namespace primtune
