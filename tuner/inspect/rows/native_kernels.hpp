// Which of primtune's own kernels a binary has for a call, and which class row would give it one.
#pragma once

#include "inspect/calls.hpp"

namespace primtune {

// Exactly one of these is set, unless the operation has no class rows. Its kernel may then take the exact rows of
// integers that are as wide as the types which it only moves.
struct CallClass {
  std::string workload; // "native_scan.any32.any"
  std::string unknown;  // what the kernel's name does not tell
  Obstacle beyond;      // the limit that it exceeds
  std::string form;     // of the workload's row, unless that is a class row

  auto operator<=>(const CallClass&) const = default;
};

CallClass class_of(const FoundCall& call);

// The call that a native kernel serves, as far as its job tells. Its offset_bits are 0 if it serves either width.
std::optional<FoundCall> read_native_call(std::string_view demangled);

// Those of one object.
class NativeKernels {
public:
  void add(std::string_view demangled);

  // Where the call has one.
  [[nodiscard]] std::set<Arch> architectures_of(const FoundCall& call) const;

private:
  std::map<std::pair<const NativeKernel*, Strings>, std::set<Arch>> kernels_; // by the types that its job names
};

} // namespace primtune
