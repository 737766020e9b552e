#pragma once

#include "base/files/extent.hpp"

#include <elf.h>

namespace primtune {

// The tables of a 64-bit little-endian ELF file. Any other file, and an entry that lies outside it, is an Error.
class ElfFile {
public:
  explicit ElfFile(Extent file);

  [[nodiscard]] const Elf64_Ehdr& header() const { return header_; }

  // It is 0 in a file whose section table was stripped.
  [[nodiscard]] std::uint64_t section_count() const;
  [[nodiscard]] Elf64_Shdr section(std::uint64_t index) const;
  [[nodiscard]] Extent contents(const Elf64_Shdr& section) const;
  [[nodiscard]] Extent section_names() const;

  [[nodiscard]] Elf64_Phdr segment(std::uint64_t index) const;
  [[nodiscard]] Extent contents(const Elf64_Phdr& segment) const;

private:
  Extent file_;
  Elf64_Ehdr header_{};
};

} // namespace primtune
