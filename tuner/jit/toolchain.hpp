// All that differs between building for NVIDIA and for AMD, as data.
#pragma once

#include "jit/compiler.hpp"
#include "model/kernel_sources.hpp"

#include <optional>

namespace primtune {

// Libraries to use in place of the installed ones.
struct ChosenLibraries {
  std::optional<fs::path> cccl;
  std::optional<fs::path> rocprim;
};

struct Toolchain {
  std::string compiler; // with its version, as a record has it
  std::string places;   // of the library and the compilers, for messages
  LibraryVersion library;
  std::string library_hash;

  FileTree sources;
  std::string stand_ins; // a folder among them which JIT builds search first
  std::string fixture_template;
  std::string segmented_fixture_template;
  std::string consumer_template;
  std::string probe;

  CompileRequest jit; // without its source, and the root that holds these

  // What builds a consumer of the library's public API.
  std::string driver_name;
  fs::path driver;      // empty if the installation lacks it
  Strings driver_flags; // unless the user gives their own
  Strings shared_library_flags;
  Strings driver_roots;
};

Toolchain find_toolchain(Arch arch, const ChosenLibraries& chosen);

} // namespace primtune
