#include "operations/common/native.hpp"
#include "operations/encode/operation.hpp"

namespace primtune {

const Implementation& native_encode() {
  static const NativeLookback implementation(encode_operation(), {.takes_steps = true, .lists_beside_keys = true});
  return implementation;
}

} // namespace primtune
