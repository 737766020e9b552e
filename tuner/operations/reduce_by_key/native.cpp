#include "operations/common/native.hpp"
#include "operations/reduce_by_key/operation.hpp"

namespace primtune {

OwnedImplementation native_reduce_by_key() {
  return std::make_unique<NativeLookback>(reduce_by_key_operation(), [](const Workload& workload) {
    // A sum of constants runs the kernel of encode.
    const bool counts = workload.iterator(1) == IteratorKind::constant &&
                        (workload.arguments[2] == "sum" || workload.arguments[2] == "std_plus");
    return NativeLookback::Traits{
        .takes_steps = counts, .lists_beside_keys = true, .staged_arguments = counts ? 1U : 2U};
  });
}

} // namespace primtune
