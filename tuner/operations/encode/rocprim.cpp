#include "operations/common/rocprim_keyed_batches.hpp"
#include "operations/common/rocprim_keyed_lookback.hpp"
#include "operations/encode/operation.hpp"

namespace primtune {

const Implementation& rocprim_5_encode() {
  static const RocprimKeyedBatches implementation(encode_operation());
  return implementation;
}

const Implementation& rocprim_6_encode() {
  static const RocprimKeyedLookback implementation(encode_operation());
  return implementation;
}

} // namespace primtune
