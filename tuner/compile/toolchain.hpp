// All that differs between the platforms in building.
#pragma once

#include "base/process.hpp"
#include "compile/compiler.hpp"
#include "model/records.hpp"

#include <functional>

namespace primtune {

// The compilers and the library that were found on this machine.
struct Toolchain {
  std::string compiler; // with its version, as a record has it
  std::string places;   // of the library and the compilers, for messages
  LibraryVersion library;
  std::string library_hash;
  FileTree sources;
  CompileRequest jit; // without its source, and the root that holds these

  // What builds a consumer of the library's public API.
  fs::path driver;      // empty if the installation lacks it
  Strings driver_flags; // unless the user gives their own
  Strings shared_library_flags;
  Strings probe_flags;
  Strings driver_roots;
};

// A line of `primtune doctor`.
struct Finding {
  std::string what;
  bool is_found = false;
  std::string detail; // where it is, or how to get it
};

struct BoundProgram {
  Resources resources; // of the last launch
  std::optional<std::string> why_pruned;
};

// A platform's own. Where these take a library, it is one to use in place of the installed one.
struct Compilers {
  // Paths among the device code. A program that the platform lacks is empty.
  Strings foreign_code;       // globs of what is only for other platforms
  std::string stand_ins;      // a folder that JIT builds search first
  std::string user_stand_ins; // and one that they search for a user's header
  std::string fixture;
  std::string segmented_fixture;
  std::string consumer;
  std::string probe;
  std::string type_description;
  std::string union_test;
  std::string header_advice; // for a user whose header the JIT cannot compile

  Toolchain (*find)(Arch arch, const std::optional<fs::path>& library) = nullptr;
  // For a library that is named, it needs no compiler.
  LibraryVersion (*library_version)(const std::optional<fs::path>& library) = nullptr;
  // The installation, and if that is there, the library.
  std::vector<Finding> (*examine)(const std::optional<fs::path>& library) = nullptr;
  std::unique_ptr<Compiler> (*load_jit)(const fs::path& path) = nullptr;
  Finished (*run_driver)(const Strings& command, const fs::path& work, bool has_spare_core) = nullptr;
  // The architectures that a probe was compiled for, from its own list of them or from its binary.
  Strings (*probed_targets)(const std::string& listed, const std::string& binary) = nullptr;

  // The rest may be null.
  // What one kernel uses, or with no name, the most that any does.
  Resources (*resources_in_log)(const std::string& log, const std::string& kernel) = nullptr;
  // Refuses an architecture that is well-formed, but that the installed compiler does not know.
  void (*require_target)(Arch arch) = nullptr;
  // Where only the binary can tell a program's kernels' names, and whether they can run.
  BoundProgram (*bind)(Program& program, const Layout& layout, Arch arch, const std::string& binary) = nullptr;
  // Where the host chooses a row, so that its signature does not show that its kernel is there. 0 if that is not.
  int (*largest_block)(const std::string& binary, Arch arch, const std::string& kernel) = nullptr;
};

// What `look` returns, or why the environment lacks it.
Finding examine(const std::string& what, const std::function<std::string()>& look);

// Of all files in these folders of an include directory.
std::string hash_headers(const fs::path& include, const Strings& libraries);

} // namespace primtune
