#include "operations/common/native.hpp"
#include "operations/non_trivial_runs/operation.hpp"

namespace primtune {

OwnedImplementation native_non_trivial_runs() {
  return std::make_unique<NativeLookback>(non_trivial_runs_operation(), [](const Workload& /*workload*/) {
    return NativeLookback::Traits{.takes_steps = true};
  });
}

} // namespace primtune
