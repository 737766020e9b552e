#include "operations/common/native.hpp"
#include "operations/encode/operation.hpp"

namespace primtune {

OwnedImplementation native_encode() {
  return std::make_unique<NativeLookback>(encode_operation(), [](const Workload& /*workload*/) {
    return NativeLookback::Traits{.takes_steps = true, .lists_beside_keys = true};
  });
}

} // namespace primtune
