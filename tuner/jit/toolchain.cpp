#include "jit/toolchain.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "jit/rocm.hpp"
#include "jit/toolkit.hpp"

#include <set>

namespace primtune {
namespace {

std::string hash_headers(const fs::path& include, const Strings& libraries) {
  std::set<std::string> names;
  for (const std::string& library : libraries) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(include / library, absent)) {
      if (entry.is_regular_file()) {
        names.insert(entry.path().lexically_relative(include).string());
      }
    }
  }
  Hash hash;
  for (const std::string& name : names) {
    hash.add(name).add(read_file(include / name));
  }
  return hash.short_hex();
}

Toolchain cuda_toolchain(Arch arch, const std::optional<fs::path>& cccl) {
  const Toolkit toolkit = find_toolkit(cccl);
  const std::string arch_flag = "-arch=" + arch.name();
  return {
      .compiler = (toolkit.nvcc.empty() ? "NVRTC " : "CUDA ") + toolkit.version_name(),
      .places =
          fmt::format("the CCCL in {} and the toolkit in {}", toolkit.cccl.include.string(), toolkit.root.string()),
      .library = toolkit.cccl.version,
      .library_hash = hash_headers(toolkit.cccl.include, {"cub", "cuda", "nv", "thrust"}),
      .sources = kernel_sources(Vendor::nvidia),
      .stand_ins = "cub/stand_ins",
      .fixture_template = "fixtures/fixture.cu.in",
      .segmented_fixture_template = "fixtures/segmented.cu.in",
      .consumer_template = "consumer/consumer.cu.in",
      .probe = "consumer/probe.cu",
      .jit = {.options = {arch_flag, "-std=c++17", "-default-device", "-device-int128", "--ptxas-options=-v"},
              .compiler = toolkit.nvrtc,
              .include_roots = {toolkit.cccl.include, toolkit.include}},
      .driver_name = "nvcc",
      .driver = toolkit.nvcc,
      .driver_flags = {arch_flag},
      // Hidden symbols keep each library's copy of CUB and of the runtime to itself. std::plus needs the relaxation.
      .shared_library_flags = {"-shared", "-Xcompiler=-fPIC,-fvisibility=hidden", "-Xptxas=-v",
                               "--expt-relaxed-constexpr"},
      .driver_roots = toolkit.cccl.is_toolkits_own ? Strings{} : Strings{toolkit.cccl.include}};
}

// rocPRIM includes the standard library, which needs a compiler's own stddef.h, and hiprtc has none.
std::string gcc_include_directory() {
  const Finished found = find_on_path("g++") ? run_program({"g++", "-print-file-name=include"}) : Finished{1, {}};
  if (found.status != 0) {
    throw missing("hiprtc needs the standard library's headers to compile rocPRIM; install g++");
  }
  return trim(found.output);
}

Toolchain rocm_toolchain(Arch arch, const std::optional<fs::path>& chosen) {
  const Rocm rocm = find_rocm();
  const Rocprim rocprim = find_rocprim(chosen, rocm);
  require_support_for(arch, rocprim, rocm);
  const auto& [include, version] = rocprim;
  // The C library's own directory must keep its place behind the C++ library's.
  const Strings roots = include == "/usr/include" ? Strings{} : Strings{include};
  Toolchain toolchain{
      .compiler = (rocm.hipcc.empty() ? "hiprtc " : "HIP ") + rocm.version,
      .places = fmt::format("the rocPRIM in {} and the ROCm in {}", include.string(), rocm.root.string()),
      .library = version,
      .library_hash = hash_headers(include, {"rocprim"}),
      .sources = kernel_sources(Vendor::amd),
      .stand_ins = "rocprim/stand_ins",
      .fixture_template = "rocprim/fixture.hip.in",
      .consumer_template = "rocprim/consumer/consumer.hip.in",
      .probe = "rocprim/consumer/probe.hip",
      .jit = {.options = {"--gpu-architecture=" + arch.name(), "-std=c++17", "-O3", "-w", "-D__HIP_PLATFORM_AMD__=",
                          "-idirafter" + gcc_include_directory(), "-idirafter" + (rocm.root / "include").string()},
              .compiler = rocm.hiprtc,
              .include_roots = roots,
              .vendor = Vendor::amd},
      .driver_name = "hipcc",
      .driver = rocm.hipcc,
      .driver_flags = {"--offload-arch=" + arch.name(), "-std=c++17"},
      .shared_library_flags = {"-shared", "-fPIC", "-fvisibility=hidden", "-O3"},
      .driver_roots = roots};
  // kernels/rocprim/prelude.hpp says why.
  for (const char* name : {"std", "int32_t", "int64_t", "uint32_t", "uint64_t"}) {
    toolchain.jit.options.push_back(fmt::format("-D{0}=hiprtc_{0}", name));
  }
  if (!fs::exists(include / "rocprim/rocprim_version.hpp")) {
    // A checkout lacks it.
    toolchain.sources["rocprim/rocprim_version.hpp"] = fill_template(
        toolchain.sources.at("rocprim/rocprim_version.hpp.in"), {{"MAJOR", std::to_string(version.major)},
                                                                 {"MINOR", std::to_string(version.minor)},
                                                                 {"PATCH", std::to_string(version.patch)}});
  }
  return toolchain;
}

} // namespace

Toolchain find_toolchain(Arch arch, const ChosenLibraries& chosen) {
  return arch.vendor == Vendor::amd ? rocm_toolchain(arch, chosen.rocprim) : cuda_toolchain(arch, chosen.cccl);
}

} // namespace primtune
