#include "operations/common/rocprim_keyed_batches.hpp"
#include "operations/common/rocprim_keyed_lookback.hpp"
#include "operations/reduce_by_key/operation.hpp"

namespace primtune {

OwnedImplementation rocprim_5_reduce_by_key() {
  return std::make_unique<RocprimKeyedBatches>(reduce_by_key_operation());
}

OwnedImplementation rocprim_6_reduce_by_key() {
  return std::make_unique<RocprimKeyedLookback>(reduce_by_key_operation(), rocprim_6);
}

OwnedImplementation rocprim_6_4_reduce_by_key() {
  return std::make_unique<RocprimKeyedLookback>(reduce_by_key_operation(), rocprim_6_4);
}

} // namespace primtune
