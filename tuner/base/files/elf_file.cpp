#include "base/files/elf_file.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace primtune {

ElfFile::ElfFile(Extent file) : file_(std::move(file)) {
  const std::string identity = file_.part(0, EI_NIDENT, "its ELF header").read(0, EI_NIDENT);
  if (identity[EI_CLASS] != ELFCLASS64 || identity[EI_DATA] != ELFDATA2LSB) {
    throw bad_input("{} is not 64-bit little-endian ELF, as programs for a GPU are", printable(file_.label()));
  }
  header_ = file_.record<Elf64_Ehdr>(0, "its ELF header");
}

// Numbers too large for the header are in the first section's entry.
std::uint64_t ElfFile::section_count() const {
  if (header_.e_shoff == 0) {
    return 0;
  }
  return header_.e_shnum != 0 ? header_.e_shnum : section(0).sh_size;
}

Extent ElfFile::section_names() const {
  const Elf64_Shdr table = section(header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : section(0).sh_link);
  return file_.part(table.sh_offset, table.sh_size, "its section names");
}

Elf64_Shdr ElfFile::section(std::uint64_t index) const {
  return file_.record<Elf64_Shdr>(header_.e_shoff + (index * sizeof(Elf64_Shdr)), "its section table");
}

Extent ElfFile::contents(const Elf64_Shdr& section) const {
  return file_.part(section.sh_offset, section.sh_size, "a section");
}

Elf64_Phdr ElfFile::segment(std::uint64_t index) const {
  return file_.record<Elf64_Phdr>(header_.e_phoff + (index * sizeof(Elf64_Phdr)), "its segment table");
}

Extent ElfFile::contents(const Elf64_Phdr& segment) const {
  return file_.part(segment.p_offset, segment.p_filesz, "a segment");
}

} // namespace primtune
