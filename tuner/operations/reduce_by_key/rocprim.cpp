#include "operations/common/rocprim_keyed_batches.hpp"
#include "operations/common/rocprim_keyed_lookback.hpp"
#include "operations/reduce_by_key/operation.hpp"

namespace primtune {

const Implementation& rocprim_5_reduce_by_key() {
  static const RocprimKeyedBatches implementation(reduce_by_key_operation());
  return implementation;
}

const Implementation& rocprim_6_reduce_by_key() {
  static const RocprimKeyedLookback implementation(reduce_by_key_operation());
  return implementation;
}

} // namespace primtune
