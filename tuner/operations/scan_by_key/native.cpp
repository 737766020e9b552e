#include "operations/common/native.hpp"
#include "operations/scan_by_key/operation.hpp"

namespace primtune {

OwnedImplementation native_scan_by_key() {
  return std::make_unique<NativeLookback>(scan_by_key_operation(), [](const Workload& workload) {
    // A sum of constants holds only its keys.
    const bool counts = workload.iterator(1) == IteratorKind::constant &&
                        (workload.arguments[2] == "sum" || workload.arguments[2] == "std_plus");
    return NativeLookback::Traits{.staged_arguments = counts ? 1U : 2U, .has_keys = true};
  });
}

} // namespace primtune
