// Finding names in ELF files and archives.
#include "unit/error_of.hpp"
#include "unit/inspect_listings.hpp"

namespace primtune::testing::inspection {
namespace {

class Binaries : public Sandbox {
protected:
  // The label of each object, and how many kernels it has.
  [[nodiscard]] Strings objects_in(const std::string& contents) const {
    write_file(path("file"), contents);
    Strings objects;
    read_binary(path("file"), [&](const ObjectFile& object) {
      objects.push_back(fmt::format("{} {}", object.label.substr(path().string().size()), object.kernels.size()));
    });
    return objects;
  }
  [[nodiscard]] std::string refusal_of(const std::string& contents) const {
    return error_of([&] { return objects_in(contents); });
  }

  const std::string elf = elf_with_names({scan_with(sum)});
};

TEST_F(Binaries, ArchivesOfEachKindAreRead) {
  const std::string names = archive_member("//", "a_name_of_some_length.o/\nsub/a.o/\ninner.a/\n");
  const std::string archive = "!<arch>\n" + archive_member("/", "index") + names + archive_member("/0", elf) +
                              archive_member("notes.txt/", "odd") +
                              archive_member("#1/8", std::string("bsd.o\0\0\0", 8) + elf);
  EXPECT_THAT(objects_in(archive), ElementsAre("file(a_name_of_some_length.o) 1", "file(bsd.o) 1"));
  EXPECT_THAT(objects_in("!<arch>\n"), IsEmpty());

  const std::string thin = "!<thin>\n" + names + member_header("/25", elf.size()) + member_header("/34:8", elf.size());
  write_file(path("inner.a"), "!<arch>\n" + archive_member("b.o/", elf));
  EXPECT_THAT(refusal_of(thin), HasSubstr("file(sub/a.o), a member of a thin archive: No such file"));
  write_file(path("sub/a.o"), elf);
  EXPECT_THAT(objects_in(thin), ElementsAre("file(inner.a)(b.o) 1", "file(sub/a.o) 1"));
  EXPECT_THAT(refusal_of("!<thin>\n" + member_header("file/", 8)), HasSubstr("thin archive within a thin archive"));
}

TEST_F(Binaries, WhatIsNoBinaryIsNamed) {
  EXPECT_THAT(refusal_of(""), HasSubstr("file is empty"));
  EXPECT_THAT(refusal_of("int main() {}"), HasSubstr("not an executable, a shared library, an archive or an object"));
  EXPECT_THAT(refusal_of("#!/bin/sh\n"), HasSubstr("a script"));
  EXPECT_THAT(refusal_of("PK\3\4"), HasSubstr("unpack it"));
  EXPECT_THAT(refusal_of(std::string(elf).replace(EI_CLASS, 1, 1, ELFCLASS32)), HasSubstr("not 64-bit"));
  EXPECT_THAT(refusal_of("!<arch>\n" + std::string(60, 'x')), HasSubstr("no member's header at byte 8"));
  EXPECT_THAT(refusal_of(("!<arch>\n" + archive_member("a.o/", elf)).substr(0, 200)), HasSubstr("truncated"));
  for (std::size_t size = SELFMAG; size < elf.size(); ++size) {
    EXPECT_THAT(error_of([&] { return object_of(elf.substr(0, size)); }), HasSubstr("app is truncated")) << size;
  }
}

TEST_F(Binaries, OnlyConstantDataHoldsKernels) {
  const std::string name = scan_with(sum);
  const std::string symbols = made_up_elf({{".strtab", name, 0, SHT_STRTAB}, {".debug_str", name, 0}});
  EXPECT_THAT(object_of(symbols).kernels, IsEmpty());

  Elf64_Ehdr cubin = made_up_header();
  cubin.e_machine = EM_CUDA;
  EXPECT_THAT(object_of(made_up_elf({{".strtab", name, 0, SHT_STRTAB}}, cubin)).kernels, ElementsAre(name));

  Elf64_Ehdr sectionless = made_up_header();
  sectionless.e_phoff = sizeof sectionless;
  sectionless.e_phnum = 1;
  const Elf64_Phdr segment{.p_type = PT_LOAD, .p_offset = sizeof sectionless + sizeof segment, .p_filesz = name.size()};
  EXPECT_THAT(object_of(record_bytes(sectionless) + record_bytes(segment) + name).kernels, ElementsAre(name));
}

TEST_F(Binaries, SectionsThatOverlapAreRefused) {
  std::string bytes = made_up_elf({{".rodata", std::string(4096, 'x')}, {"a", "x"}, {"b", "x"}});
  const std::size_t first = bytes.size() - (4 * sizeof(Elf64_Shdr));
  const std::string entry = bytes.substr(first, sizeof(Elf64_Shdr));
  EXPECT_THAT(refusal_of(bytes.replace(first, 3 * entry.size(), entry + entry + entry)), HasSubstr("overlap"));
}

TEST_F(Binaries, IntermediateCodeIsReportedAndNotTakenForEmpty) {
  const json listing = json::parse(listing_of({object_of(made_up_elf({{".gnu.lto_.decls", "x", 0}}))}));
  EXPECT_EQ(skipped_for(listing, "link-time optimisation").at("files")[0], "app");
  EXPECT_FALSE(object_of(made_up_elf({{".gnu.lto_.decls", "x", 0}, {".rodata", "x"}})).awaits_linking);
}

} // namespace
} // namespace primtune::testing::inspection
