#include "operations/common/native.hpp"
#include "operations/flagged/operation.hpp"

namespace primtune {

OwnedImplementation native_flagged() {
  return std::make_unique<NativeLookback>(flagged_operation(), [](const Workload& workload) {
    // Counted items are made from a list of places, and never staged.
    const bool counts = workload.iterator(1) == IteratorKind::counting;
    return NativeLookback::Traits{
        .takes_steps = true, .lists_beside_keys = counts, .staged_arguments = counts ? 1U : 2U};
  });
}

} // namespace primtune
