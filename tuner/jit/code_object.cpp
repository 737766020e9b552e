#include "jit/code_object.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/launch_plan.hpp"

#include <elf.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace primtune {
namespace {

std::string_view slice(std::string_view bytes, std::uint64_t at, std::uint64_t size) {
  if (at > bytes.size() || size > bytes.size() - at) {
    throw failure("a code object is cut short");
  }
  return bytes.substr(at, size);
}

template <class Record> Record record_at(std::string_view bytes, std::uint64_t at) {
  Record record{};
  slice(bytes, at, sizeof(Record)).copy(reinterpret_cast<char*>(&record), sizeof(Record));
  return record;
}

nlohmann::json metadata_in(std::string_view notes) {
  constexpr unsigned metadata_type = 32;
  for (std::uint64_t at = 0; at < notes.size();) {
    const auto note = record_at<Elf64_Nhdr>(notes, at);
    at += sizeof(note) + aligned(note.n_namesz, 4);
    if (note.n_type == metadata_type) {
      return nlohmann::json::from_msgpack(slice(notes, at, note.n_descsz), false);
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

void read_image(std::string_view image, std::vector<KernelMetadata>& kernels) {
  const auto header = record_at<Elf64_Ehdr>(image, 0);
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(image, header.e_shoff + (index * sizeof(Elf64_Shdr)));
  };
  const auto contents = [&](const Elf64_Shdr& of) { return slice(image, of.sh_offset, of.sh_size); };
  nlohmann::json metadata;
  std::map<std::string_view, std::uint64_t> sizes;
  for (unsigned i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr each = section(i);
    if (each.sh_type == SHT_NOTE && metadata.is_null()) {
      metadata = metadata_in(contents(each));
    }
    for (std::uint64_t at = 0; each.sh_type == SHT_DYNSYM && at < each.sh_size; at += sizeof(Elf64_Sym)) {
      const auto symbol = record_at<Elf64_Sym>(contents(each), at);
      const std::string_view names = contents(section(each.sh_link)).substr(symbol.st_name);
      sizes[names.substr(0, names.find('\0'))] = symbol.st_size;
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
  for (std::size_t at = binary.find(ELFMAG); at != std::string_view::npos; at = binary.find(ELFMAG, at + 1)) {
    if (binary.size() - at < sizeof(Elf64_Ehdr) || record_at<Elf64_Ehdr>(binary, at).e_machine != EM_AMDGPU) {
      continue;
    }
    try {
      read_image(binary.substr(at), kernels);
    } catch (const std::exception& error) {
      throw failure("cannot read a code object: {}", printable(error.what()));
    }
  }
  return kernels;
}

const KernelMetadata* find_kernel(const std::vector<KernelMetadata>& kernels, Arch arch, const std::string& glob) {
  const auto found = std::ranges::find_if(kernels, [&](const KernelMetadata& kernel) {
    return kernel.target == arch.name() && matches_glob(glob, kernel.name);
  });
  return found == kernels.end() ? nullptr : &*found;
}

} // namespace primtune
