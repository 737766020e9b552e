#include "operations/common/native.hpp"
#include "operations/non_trivial_runs/operation.hpp"

namespace primtune {

const Implementation& native_non_trivial_runs() {
  static const NativeLookback implementation(non_trivial_runs_operation(), {.takes_steps = true});
  return implementation;
}

} // namespace primtune
