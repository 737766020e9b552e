#include "platforms/rocm/installation.hpp"

#include "base/process.hpp"
#include "base/shared_library.hpp"

#include <regex>

namespace primtune {
namespace {

constexpr std::string_view rocm_remedy = "Install ROCm (on Debian: apt-get install libamdhip64-dev hipcc "
                                         "librocprim-dev), and set ROCM_PATH if it is not in /opt/rocm or /usr.";

// The file behind the links, whose name has the whole version.
std::optional<fs::path> rocm_library(const fs::path& root, const std::string& name) {
  for (const char* directory : {"lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(root / directory, absent)) {
      if (entry.path().filename().string().starts_with(name + ".so.") && entry.is_regular_file(absent)) {
        return fs::canonical(entry.path());
      }
    }
  }
  return std::nullopt;
}

std::optional<Rocm> rocm_in(const fs::path& root, const std::string& found_by) {
  const auto runtime = rocm_library(root, "libamdhip64");
  if (!runtime) {
    return std::nullopt;
  }
  const std::string name = runtime->filename();
  const fs::path hipcc = fs::absolute(root / "bin/hipcc");
  std::error_code absent;
  return Rocm{fs::absolute(root),
              found_by,
              rocm_library(root, "libhiprtc").value_or(*runtime),
              *runtime,
              fs::exists(hipcc, absent) ? hipcc : fs::path(),
              printable(name.substr(name.find(".so.") + 4))};
}

std::optional<LibraryVersion> version_in(const fs::path& file, const char* pattern) {
  const std::string text = read_file_if_present(file).value_or("");
  std::smatch match;
  if (!std::regex_search(text, match, std::regex(pattern))) {
    return std::nullopt;
  }
  return LibraryVersion{std::stoi(match[1]), std::stoi(match[2]), std::stoi(match[3])};
}

std::optional<Rocprim> rocprim_below(const fs::path& directory) {
  for (const char* below : {"", "include", "rocprim/include"}) {
    const fs::path include = fs::absolute(directory / below).lexically_normal();
    if (std::error_code absent; !fs::exists(include / "rocprim/device/device_scan.hpp", absent)) {
      continue;
    }
    // A checkout has no version header, which its build would make.
    auto version = version_in(include / "rocprim/rocprim_version.hpp",
                              R"(_MAJOR (\d{1,2})\b[^]{0,200}?_MINOR (\d{1,2})\b[^]{0,200}?_PATCH (\d{1,2})\b)");
    version = version ? version
                      : version_in(include / "../../CMakeLists.txt",
                                   R"re(set\(VERSION_STRING "(\d{1,2})\.(\d{1,2})\.(\d{1,2})"\))re");
    if (version) {
      return Rocprim{include, *version};
    }
  }
  return std::nullopt;
}

bool has_text(const Rocprim& rocprim, const std::string& header, const std::string& text) {
  return read_file_if_present(rocprim.include / "rocprim" / header).value_or("").find(text) != std::string::npos;
}

void require_known_generation(const Rocprim& rocprim) {
  const int series = rocprim.version.series();
  // ROCm 5.2 changed scan's kernels and 5.4 reduce-by-key's, and both left the version as it was.
  std::string release;
  if (series == 210 && !has_text(rocprim, "device/device_reduce_by_key.hpp", "fill_unique_counts_kernel")) {
    release = " as in ROCm 5.4 or 5.5";
  } else if (series == 210 && !has_text(rocprim, "device/detail/device_scan_common.hpp", "save_dest")) {
    release = " as in ROCm 5.1 or earlier";
  }
  if (!release.empty() || (series != 210 && (series < 300 || series > 304) && series != 402)) {
    throw missing("{} holds rocPRIM {}{}, and this primtune knows 2.10 as in ROCm 5.2 and 5.3, 3.0 to 3.4 (ROCm "
                  "6.0 to 6.4) and 4.2 (ROCm 7.2). Name one of those with --rocprim DIR.",
                  rocprim.include.string(), rocprim.version.name(), release);
  }
}

// comgr is hiprtc's back end.
Strings targets_of_comgr(const fs::path& directory) {
  fs::path path = "libamd_comgr.so.2";
  for (const char* name : {"libamd_comgr.so.2", "libamd_comgr.so.3"}) {
    path = fs::exists(directory / name) ? directory / name : path;
  }
  const SharedLibrary comgr(path);
  std::size_t count = 0;
  comgr.find<int(std::size_t*)>("amd_comgr_get_isa_count")(&count);
  Strings targets;
  for (std::size_t i = 0; i < count; ++i) {
    const char* name = "";
    comgr.find<int(std::size_t, const char**)>("amd_comgr_get_isa_name")(i, &name);
    // The last part of amdgcn-amd-amdhsa--gfx90a. rocPRIM begins with gfx8.
    const std::string target = split(name, '-').back();
    if (target.starts_with("gfx") && !target.starts_with("gfx6") && !target.starts_with("gfx7")) {
      targets.push_back(target);
    }
  }
  return targets;
}

} // namespace

Rocm find_rocm() {
  if (const auto root = environment_variable("ROCM_PATH")) {
    if (auto rocm = rocm_in(*root, "ROCM_PATH")) {
      return *rocm;
    }
    throw missing("ROCM_PATH is {}, which has no libamdhip64. {}", *root, rocm_remedy);
  }
  const auto prefix = environment_variable("CONDA_PREFIX");
  std::optional<Rocm> rocm = prefix ? rocm_in(*prefix, "CONDA_PREFIX") : std::nullopt;
  for (const char* usual : {"/opt/rocm", "/usr"}) {
    rocm = rocm ? rocm : rocm_in(usual, "its default place");
  }
  if (!rocm) {
    throw missing("no ROCm was found. {}", rocm_remedy);
  }
  return *rocm;
}

Rocprim find_rocprim(const std::optional<fs::path>& chosen, const Rocm& rocm) {
  std::optional<Rocprim> rocprim = rocprim_below(chosen.value_or(rocm.root));
  if (!rocprim && chosen) {
    throw bad_input("--rocprim {}: it is not a checkout of rocPRIM, and has no rocprim/rocprim_version.hpp in it or in "
                    "its include directory",
                    chosen->string());
  }
  // conda-forge has hiprtc and no rocPRIM.
  for (const char* usual : {"/opt/rocm", "/usr"}) {
    rocprim = rocprim ? rocprim : rocprim_below(usual);
  }
  if (!rocprim) {
    throw missing("no rocPRIM was found. Install it (on Debian: apt-get install librocprim-dev), or name one with "
                  "--rocprim DIR.");
  }
  require_known_generation(*rocprim);
  return *rocprim;
}

void require_known_target(const std::string& target, const fs::path& hiprtc) {
  const Strings known = targets_of_comgr(hiprtc.parent_path());
  if (std::ranges::count(known, target) == 0) {
    throw bad_input("this hiprtc does not know {}. It knows: {}. ROCM_PATH chooses another installation.", target,
                    join(known, ", "));
  }
}

void require_support_for(Arch arch, const Rocprim& rocprim, const Rocm& rocm) {
  constexpr int first_rdna = 0x1000;
  const bool is_named = has_text(rocprim, "config.hpp", "__" + arch.name() + "__");
  const bool is_too_new = arch.number >= first_rdna
                              ? !has_text(rocprim, "config.hpp", fmt::format("__GFX{:x}__", arch.number >> 8))
                              : arch.number >= 0x950;
  if (!is_named && is_too_new) {
    // No later rocPRIM would help with a target that the compiler does not know, or that does not exist.
    require_known_target(arch.name(), rocm.hiprtc);
    throw missing("rocPRIM {} in {} is older than {}. Name a later one with --rocprim DIR.", rocprim.version.name(),
                  rocprim.include.string(), arch.name());
  }
  // There its host and device code disagree on the layout of the look-back state.
  if (!is_named && arch.number >> 8 == 9 && rocprim.version.series() >= 402) {
    require_known_target(arch.name(), rocm.hiprtc);
    throw missing("rocPRIM {} in {} does not support {}. Name an earlier one with --rocprim DIR.",
                  rocprim.version.name(), rocprim.include.string(), arch.name());
  }
}

} // namespace primtune
