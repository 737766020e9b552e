// What AMD's code objects say of their kernels.
#pragma once

#include "compile/toolchain.hpp"
#include "model/operation.hpp"

#include <string_view>

namespace primtune {

struct KernelMetadata {
  struct Parameter {
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  std::string name;
  std::string target;
  std::vector<Parameter> parameters; // without those that the runtime adds
  Resources resources;               // VGPRs, LDS, and the bytes of a thread's VGPRs that are spilled
  int largest_workgroup = 0;
  int wavefront = 0;
  std::uint64_t code_bytes = 0;
};

// Those of every code object in a binary: a JIT module, or an object file or library from hipcc.
std::vector<KernelMetadata> read_code_objects(std::string_view binary);

// The kernel for the target whose name matches the glob, in which | separates alternatives, or null. Of several it is
// the largest: rocPRIM 4.2 compiles an empty twin for each of the other targets that it knows.
const KernelMetadata* find_kernel(const std::vector<KernelMetadata>& kernels, Arch arch, const std::string& glob);

// Gives a program's launches the names that their kernels have in the code object, and says whether they can run.
// Throws if a kernel is absent or takes other parameters than a launch would pass: that library is not the one
// expected.
BoundProgram bind_to_kernels(Program& program, const Layout& layout, Arch arch,
                             const std::vector<KernelMetadata>& kernels);

} // namespace primtune
