// What `inspect` reads from the name of a kernel that a program has launched.
#pragma once

#include "inspect/calls.hpp"
#include "inspect/mangled_names.hpp"
#include "inspect/type_names.hpp"

namespace primtune {

struct LaunchedKernel {
  KernelScope scope;
  std::string name; // the kernel's, or for one of Thrust's, its agent's
  std::string demangled;
  Strings arguments;             // of its template
  std::optional<FoundCall> call; // if it is a kernel of a tuned operation, in a known version

  // It is taken to be, unless its name says otherwise.
  [[nodiscard]] bool is_of_a_known_version() const;
};

// Nothing, unless it is a kernel of CUB's, Thrust's or primtune's.
std::optional<LaunchedKernel> read_launched_kernel(const std::string& symbol);

} // namespace primtune
