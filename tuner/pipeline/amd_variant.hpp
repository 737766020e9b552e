#pragma once

#include "jit/code_object.hpp"
#include "model/launch_plan.hpp"

#include <optional>

namespace primtune {

struct BoundProgram {
  Resources resources; // of the last launch
  std::optional<std::string> why_pruned;
};

// Gives a program's launches the names that their kernels have in the code object, and says whether they can run.
// Throws if a kernel is absent or takes other parameters than a launch would pass: that library is not the one
// expected.
BoundProgram bind_to_kernels(Program& program, const Layout& layout, Arch arch,
                             const std::vector<KernelMetadata>& kernels);

} // namespace primtune
