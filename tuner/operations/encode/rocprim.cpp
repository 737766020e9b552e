#include "operations/common/rocprim_keyed_batches.hpp"
#include "operations/common/rocprim_keyed_lookback.hpp"
#include "operations/encode/operation.hpp"

namespace primtune {

OwnedImplementation rocprim_5_encode() { return std::make_unique<RocprimKeyedBatches>(encode_operation()); }

OwnedImplementation rocprim_6_encode() { return std::make_unique<RocprimKeyedLookback>(encode_operation(), rocprim_6); }

OwnedImplementation rocprim_6_4_encode() {
  return std::make_unique<RocprimKeyedLookback>(encode_operation(), rocprim_6_4);
}

} // namespace primtune
