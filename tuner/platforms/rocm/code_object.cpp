#include "platforms/rocm/code_object.hpp"

#include "base/files/elf_file.hpp"
#include "base/stop.hpp"
#include "model/launch_plan.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

namespace primtune {
namespace {

nlohmann::json metadata_in(const Extent& notes) {
  constexpr unsigned metadata_type = 32;
  for (std::uint64_t at = 0; at < notes.size();) {
    const auto note = notes.record<Elf64_Nhdr>(at, "a note");
    at += sizeof(note) + aligned(note.n_namesz, 4);
    if (note.n_type == metadata_type) {
      return nlohmann::json::from_msgpack(notes.part(at, note.n_descsz, "a note").read(0, note.n_descsz), false);
    }
    at += aligned(note.n_descsz, 4);
  }
  return nullptr;
}

KernelMetadata kernel_from(const nlohmann::json& kernel) {
  KernelMetadata read{.name = kernel.at(".name"),
                      .resources = {kernel.at(".vgpr_count"), kernel.at(".group_segment_fixed_size"),
                                    4 * kernel.value(".vgpr_spill_count", 0)},
                      .largest_workgroup = kernel.at(".max_flat_workgroup_size"),
                      .wavefront = kernel.at(".wavefront_size")};
  for (const nlohmann::json& argument : kernel.value(".args", nlohmann::json::array())) {
    if (!argument.at(".value_kind").get<std::string>().starts_with("hidden_")) {
      read.parameters.push_back({argument.at(".offset"), argument.at(".size")});
    }
  }
  return read;
}

void add_symbol_sizes(const ElfFile& image, const Elf64_Shdr& table, std::map<std::string, std::uint64_t>& sizes) {
  const Extent symbols = image.contents(table);
  const Extent name_table = image.contents(image.section(table.sh_link));
  const std::string names = name_table.read(0, name_table.size());
  for (std::uint64_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
    const auto symbol = symbols.record<Elf64_Sym>(at, "a symbol");
    sizes[&names.at(symbol.st_name)] = symbol.st_size;
  }
}

void read_image(const ElfFile& image, std::vector<KernelMetadata>& kernels) {
  nlohmann::json metadata;
  std::map<std::string, std::uint64_t> sizes;
  for (std::uint64_t i = 0; i < image.section_count(); ++i) {
    const Elf64_Shdr section = image.section(i);
    if (section.sh_type == SHT_NOTE && metadata.is_null()) {
      metadata = metadata_in(image.contents(section));
    } else if (section.sh_type == SHT_DYNSYM) {
      add_symbol_sizes(image, section, sizes);
    }
  }
  // As in amdgcn-amd-amdhsa--gfx90a:xnack-.
  const std::string triple = split(metadata.at("amdhsa.target").get<std::string>(), ':').front();
  for (const nlohmann::json& kernel : metadata.at("amdhsa.kernels")) {
    kernels.push_back(kernel_from(kernel));
    kernels.back().target = split(triple, '-').back();
    kernels.back().code_bytes = sizes[kernels.back().name];
  }
}

} // namespace

std::vector<KernelMetadata> read_code_objects(std::string_view binary) {
  std::vector<KernelMetadata> kernels;
  std::istringstream stream{std::string(binary)};
  const Extent whole(stream, "it");
  for (std::size_t at = binary.find(ELFMAG); at != std::string_view::npos; at = binary.find(ELFMAG, at + 1)) {
    if (binary.size() - at < sizeof(Elf64_Ehdr) || whole.record<Elf64_Ehdr>(at, "a header").e_machine != EM_AMDGPU) {
      continue;
    }
    try {
      read_image(ElfFile(whole.part(at, whole.size() - at, "an image")), kernels);
    } catch (const std::exception& error) {
      throw_if_stopping();
      throw failure("cannot read a code object: {}", printable(error.what()));
    }
  }
  return kernels;
}

const KernelMetadata* find_kernel(const std::vector<KernelMetadata>& kernels, Arch arch, const std::string& glob) {
  const Strings alternatives = split(glob, '|');
  const KernelMetadata* largest = nullptr;
  for (const KernelMetadata& kernel : kernels) {
    if (kernel.target == arch.name() && matches_any_glob(alternatives, kernel.name) &&
        (largest == nullptr || kernel.code_bytes > largest->code_bytes)) {
      largest = &kernel;
    }
  }
  return largest;
}

} // namespace primtune
