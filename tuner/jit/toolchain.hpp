// All that differs between building for NVIDIA and for AMD, as data.
#pragma once

#include "jit/compiler.hpp"

#include <optional>

namespace primtune {

// Libraries to use in place of the installed ones.
struct ChosenLibraries {
  std::optional<fs::path> cccl;
  std::optional<fs::path> rocprim;
};

// A folder among the sources that stands in for the standard library where a user's header is compiled by NVRTC.
inline constexpr const char* user_stand_ins = "cub/user/stand_ins";

struct Toolchain {
  std::string compiler; // with its version, as a record has it
  std::string places;   // of the library and the compilers, for messages
  LibraryVersion library;
  std::string library_hash;

  // The device code that primtune supplies, by its path in an include root.
  FileTree sources;
  std::string stand_ins; // a folder in that root which JIT builds search first
  std::string fixture_template;
  std::string consumer_template;
  std::string probe;

  CompileRequest jit; // without its source and that root

  // What builds a consumer of the library's public API.
  std::string driver_name;
  fs::path driver;      // empty if the installation lacks it
  Strings driver_flags; // unless the user gives their own
  Strings shared_library_flags;
  Strings driver_roots;
};

Toolchain find_toolchain(Arch arch, const ChosenLibraries& chosen);

// A digest of the device code that primtune supplies for a vendor's GPUs.
std::string kernel_hash(Vendor vendor);
// The same with the native kernels, which only native workloads' records depend on.
std::string native_kernel_hash();

} // namespace primtune
