// nvcc registers each kernel with the runtime by its mangled name. The names are therefore constant data, and they are
// there with or without symbols, however the device code is compressed.
#include "base/files/elf_file.hpp"
#include "base/hash.hpp"
#include "inspect/mangled_names.hpp"
#include "inspect/objects.hpp"

#include <utility>

namespace primtune {
namespace {

constexpr std::uint64_t piece_bytes = 1 << 20;
constexpr std::size_t most_name_bytes = 64 << 20;
constexpr std::size_t bytes_to_hold_a_name = 96;

// The start of each fat binary, and of each piece of device code in one.
struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct FatbinEntry {
  std::uint32_t kind;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t reserved;
  std::uint32_t version;
  std::uint32_t arch;
  std::uint64_t name;
  std::uint64_t flags;
  std::uint64_t more_reserved;
  std::uint64_t uncompressed_bytes;
};

struct DeviceCode {
  FatbinEntry entry;
  Extent contents;
};

void add_entries(const Extent& entries, std::vector<DeviceCode>& all) {
  // The linking nvcc adds a module with no kernels for its own -arch, which is smaller than this.
  constexpr std::uint64_t least_code_bytes = 4096;
  for (std::uint64_t at = 0; at + sizeof(FatbinEntry) <= entries.size();) {
    const auto entry = entries.record<FatbinEntry>(at, "device code");
    if (entry.header_bytes < sizeof entry || entry.bytes > entries.size()) {
      return;
    }
    if (std::max(entry.bytes, entry.uncompressed_bytes) >= least_code_bytes && entry.arch >= 10 && entry.arch < 1000) {
      const std::uint64_t begin = std::min(at + entry.header_bytes, entries.size());
      all.push_back({entry, entries.part(begin, std::min(entry.bytes, entries.size() - begin), "device code")});
    }
    at += entry.header_bytes + entry.bytes;
  }
}

// The format is not published, so anything unexpected only ends the search.
void add_device_code(const Extent& section, std::vector<DeviceCode>& all) {
  constexpr std::uint32_t fatbin_magic = 0xBA55ED50;
  constexpr std::uint64_t most_padding = 256;
  for (std::uint64_t at = 0; at + sizeof(FatbinHeader) <= section.size();) {
    const auto header = section.record<FatbinHeader>(at, "device code");
    if (header.magic != fatbin_magic || header.header_bytes != sizeof header ||
        header.bytes > section.size() - at - sizeof header) {
      return;
    }
    add_entries(section.part(at + sizeof header, header.bytes, "device code"), all);
    at += sizeof header + header.bytes;
    at += std::min(section.read(at, most_padding).find_first_not_of('\0'), most_padding);
  }
}

// Each kernel of a cubin has a section of its own.
std::map<std::string, std::string> digests_of_kernels(const std::vector<DeviceCode>& all, Arch arch) {
  constexpr std::string_view prefix = ".text.";
  std::map<std::string, std::string> digests;
  for (const auto& [entry, contents] : all) {
    if (std::cmp_not_equal(entry.arch, arch.number) || !contents.starts_with(ELFMAG)) {
      continue;
    }
    const ElfFile cubin(contents);
    const Extent names = cubin.section_names();
    for (std::uint64_t i = 1; i < cubin.section_count(); ++i) {
      const Elf64_Shdr section = cubin.section(i);
      if (names.read(section.sh_name, prefix.size()) == prefix) {
        const std::string name = names.read(section.sh_name + prefix.size(), longest_mangled_name);
        const Extent code = cubin.contents(section);
        digests[name.substr(0, name.find('\0'))] = Hash().add(code.read(0, code.size())).short_hex();
      }
    }
  }
  return digests;
}

class KernelNameFinder {
public:
  explicit KernelNameFinder(const Extent& file) : file_(file), elf_(file), object_{.label = file.label()} {}

  ObjectFile read() && {
    if (elf_.header().e_shoff != 0) {
      read_sections();
    } else {
      read_segments();
    }
    for (const DeviceCode& code : device_code_) {
      add_target(object_.embedded_architectures, Arch{static_cast<int>(code.entry.arch)});
    }
    object_.machine_code = [all = std::move(device_code_)](Arch arch) { return digests_of_kernels(all, arch); };
    return std::move(object_);
  }

private:
  void read_sections() {
    const std::uint64_t count = elf_.section_count();
    const Extent names = elf_.section_names();
    bool has_intermediate_code = false;
    for (std::uint64_t i = 1; i < count; ++i) {
      const Elf64_Shdr entry = elf_.section(i);
      // A cubin registers nothing, and has its kernels' names in its symbols.
      const bool is_symbols = entry.sh_type == SHT_STRTAB && elf_.header().e_machine == EM_CUDA;
      if ((entry.sh_type != SHT_PROGBITS && !is_symbols) || entry.sh_size == 0) {
        continue;
      }
      const Extent contents = elf_.contents(entry);
      const std::string name = names.read(entry.sh_name, 16);
      has_intermediate_code = has_intermediate_code || name.starts_with(".gnu.lto_");
      if (name.starts_with(".nv_fatbin") || name.starts_with("__nv_relfatbin")) {
        add_device_code(counted(contents), device_code_);
      } else if (is_symbols || (entry.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC) {
        scan(contents);
      }
    }
    object_.awaits_linking = has_intermediate_code && bytes_read_ == 0;
  }

  void read_segments() {
    for (std::uint64_t i = 0; i < elf_.header().e_phnum; ++i) {
      const Elf64_Phdr entry = elf_.segment(i);
      if (entry.p_type == PT_LOAD) {
        scan(elf_.contents(entry));
      }
    }
  }

  // Keeps the work in proportion to the file. Segments may share a page.
  Extent counted(const Extent& contents) {
    bytes_read_ += contents.size();
    if (bytes_read_ > 2 * file_.size()) {
      throw bad_input("{} is damaged: its sections overlap", printable(file_.label()));
    }
    return contents;
  }

  void scan(const Extent& contents) {
    NameScanner scanner([this](std::string_view name) { add(name); });
    const std::uint64_t size = counted(contents).size();
    for (std::uint64_t at = 0; at < size; at += piece_bytes) {
      scanner.feed(contents.read(at, piece_bytes));
    }
    scanner.finish();
  }

  void add(std::string_view name) {
    if (const auto stamp = find_stamp(mangled_scope(name))) {
      add_target(object_.stamped_versions, stamp->version);
      for (const Arch arch : stamp->architectures) {
        add_target(object_.stamped_architectures, arch);
      }
    }
    if (kernel_scope(name) && object_.kernels.emplace(name).second) {
      name_bytes_ += name.size() + bytes_to_hold_a_name;
    }
    if (name_bytes_ > most_name_bytes) {
      throw bad_input("{} has over {} MiB of CUB kernel names, which is the limit", printable(file_.label()),
                      most_name_bytes >> 20);
    }
  }

  const Extent& file_;
  ElfFile elf_;
  ObjectFile object_;
  std::vector<DeviceCode> device_code_;
  std::uint64_t bytes_read_ = 0;
  std::size_t name_bytes_ = 0;
};

} // namespace

ObjectFile read_elf(const Extent& file) { return KernelNameFinder(file).read(); }

bool visit_if_object(const Extent& file, const ObjectVisitor& visit) {
  if (file.starts_with(ELFMAG)) {
    visit(read_elf(file));
    return true;
  }
  if (file.starts_with("BC\xC0\xDE")) {
    visit({.label = file.label(), .awaits_linking = true});
    return true;
  }
  return false;
}

} // namespace primtune
