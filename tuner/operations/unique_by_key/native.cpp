#include "operations/common/native.hpp"
#include "operations/unique_by_key/operation.hpp"

namespace primtune {

OwnedImplementation native_unique_by_key() {
  return std::make_unique<NativeLookback>(unique_by_key_operation(), [](const Workload& /*workload*/) {
    return NativeLookback::Traits{.takes_steps = true, .staged_arguments = 2};
  });
}

} // namespace primtune
