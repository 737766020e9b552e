#include "operations/common/native.hpp"
#include "operations/reduce_by_key/operation.hpp"

namespace primtune {

OwnedImplementation native_reduce_by_key() {
  return std::make_unique<NativeLookback>(reduce_by_key_operation(), NativeLookback::Traits{.lists_beside_keys = true});
}

} // namespace primtune
