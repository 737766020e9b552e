#include "operations/common/native.hpp"
#include "operations/scan/operation.hpp"

namespace primtune {

OwnedImplementation native_scan() {
  return std::make_unique<NativeLookback>(scan_operation(),
                                          [](const Workload& /*workload*/) { return NativeLookback::Traits{}; });
}

} // namespace primtune
