// Small ELF files and archives, for tests that must not wait for a compiler.
#pragma once

#include "base/text.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <utility>

namespace primtune::testing {

template <class Record> std::string record_bytes(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

struct MadeUpSection {
  std::string name;
  std::string contents;
  std::uint64_t flags = SHF_ALLOC;
  std::uint32_t type = SHT_PROGBITS;
};

inline Elf64_Ehdr made_up_header() { return {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT}}; }

// As a linker lays it out: the header, the contents, and the section table last.
inline std::string made_up_elf(std::vector<MadeUpSection> sections, Elf64_Ehdr header = made_up_header()) {
  sections.push_back({".shstrtab", "", 0, SHT_STRTAB});
  std::string contents;
  std::string table = record_bytes(Elf64_Shdr{});
  for (const MadeUpSection& section : sections) {
    const auto name_at = static_cast<std::uint32_t>(sections.back().contents.size());
    sections.back().contents += section.name + '\0';
    table += record_bytes(Elf64_Shdr{.sh_name = name_at,
                                     .sh_type = section.type,
                                     .sh_flags = section.flags,
                                     .sh_offset = sizeof header + contents.size(),
                                     .sh_size = section.contents.size()});
    contents += section.contents;
  }
  header.e_shoff = sizeof header + contents.size();
  header.e_shnum = static_cast<std::uint16_t>(sections.size() + 1);
  header.e_shstrndx = static_cast<std::uint16_t>(sections.size());
  return record_bytes(header) + contents + table;
}

inline std::string elf_with_names(const Strings& names) { return made_up_elf({{".rodata", join(names, {"\0", 1})}}); }

inline std::string member_header(const std::string& field, std::size_t size) {
  return fmt::format("{:<16}{:<32}{:<10}`\n", field, 0, size);
}

inline std::string archive_member(const std::string& field, const std::string& contents) {
  return member_header(field, contents.size()) + contents + (contents.size() % 2 == 0 ? "" : "\n");
}

} // namespace primtune::testing
