#include "operations/common/native.hpp"
#include "operations/reduce_by_key/operation.hpp"

namespace primtune {

const Implementation& native_reduce_by_key() {
  static const NativeLookback implementation(reduce_by_key_operation(), {.lists_beside_keys = true});
  return implementation;
}

} // namespace primtune
