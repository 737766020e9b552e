#pragma once

#include "compile/toolchain.hpp"
#include "platforms/rocm/code_object.hpp"

namespace primtune {

// Gives a program's launches the names that their kernels have in the code object, and says whether they can run.
// Throws if a kernel is absent or takes other parameters than a launch would pass: that library is not the one
// expected.
BoundProgram bind_to_kernels(Program& program, const Layout& layout, Arch arch,
                             const std::vector<KernelMetadata>& kernels);

} // namespace primtune
