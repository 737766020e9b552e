#include "operations/common/native.hpp"
#include "operations/select/operation.hpp"

namespace primtune {

OwnedImplementation native_select() {
  return std::make_unique<NativeLookback>(
      select_operation(), [](const Workload& /*workload*/) { return NativeLookback::Traits{.takes_steps = true}; });
}

} // namespace primtune
