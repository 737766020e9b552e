// Reading ELF files and archives of them.
#pragma once

#include "base/files/extent.hpp"
#include "model/arch.hpp"

#include <functional>
#include <set>

namespace primtune {

// What an executable, a library or an object says of CUB.
struct ObjectFile {
  std::string label;             // "app", or "libapp.a(scan.o)"
  std::set<std::string> kernels; // mangled

  // What any of its names are stamped with, and what its device code is for. They speak for kernels without a stamp.
  std::set<LibraryVersion> stamped_versions;
  std::set<Arch> stamped_architectures;
  std::set<Arch> embedded_architectures;

  bool awaits_linking = false; // it holds a compiler's intermediate code, in which no name can be read

  // A digest of each kernel's machine code for an architecture, unless that is compressed. It reads the file, and so
  // may be called only during a visit.
  std::function<std::map<std::string, std::string>(Arch)> machine_code = [](Arch /*arch*/) {
    return std::map<std::string, std::string>{};
  };
};

using ObjectVisitor = std::function<void(const ObjectFile&)>;

ObjectFile read_elf(const Extent& file);

// Members that are no objects are passed over.
void read_archive(const Extent& archive, const ObjectVisitor& visit);

// The members of a thin archive, relative to its directory.
std::set<std::string> thin_archive_members(const Extent& archive);

// Visits the file, or each of its members.
void read_binary(const fs::path& path, const ObjectVisitor& visit);

// False, with no visit, unless the file is ELF or LLVM bitcode.
bool visit_if_object(const Extent& file, const ObjectVisitor& visit);

} // namespace primtune
