#include "operations/common/native.hpp"
#include "operations/scan/operation.hpp"

namespace primtune {

const Implementation& native_scan() {
  static const NativeLookback implementation(scan_operation(), {});
  return implementation;
}

} // namespace primtune
