#include "compile/device_code.hpp"
#include "platforms/rocm/code_object.hpp"
#include "platforms/rocm/installation.hpp"
#include "platforms/rocm/platform.hpp"

namespace primtune {
namespace {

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
  const Strings shared_library_flags{"-shared", "-fPIC", "-fvisibility=hidden", "-O3"};
  Toolchain toolchain{
      .compiler = (rocm.hipcc.empty() ? "hiprtc " : "HIP ") + rocm.version,
      .places = fmt::format("the rocPRIM in {} and the ROCm in {}", include.string(), rocm.root.string()),
      .library = version,
      .library_hash = hash_headers(include, {"rocprim"}),
      .sources = harness_sources(arch.platform),
      .jit = {.options = {"--gpu-architecture=" + arch.name(), "-std=c++17", "-O3", "-w", "-D__HIP_PLATFORM_AMD__=",
                          "-idirafter" + gcc_include_directory(), "-idirafter" + (rocm.root / "include").string()},
              .compiler = rocm.hiprtc,
              .include_roots = roots,
              .platform = arch.platform},
      .driver = rocm.hipcc,
      .driver_flags = {"--offload-arch=" + arch.name(), "-std=c++17"},
      .shared_library_flags = shared_library_flags,
      // With -fgpu-rdc, only linking makes the code objects.
      .probe_flags = shared_library_flags,
      .driver_roots = roots};
  // kernels/harness/rocprim/prelude.hpp says why.
  for (const char* name : {"std", "int32_t", "int64_t", "uint32_t", "uint64_t"}) {
    toolchain.jit.options.push_back(fmt::format("-D{0}=hiprtc_{0}", name));
  }
  if (!fs::exists(include / "rocprim/rocprim_version.hpp")) {
    // A checkout lacks it.
    toolchain.sources["rocprim/rocprim_version.hpp"] =
        fill_template(toolchain.sources.at("rocprim/rocprim_version.hpp.in"),
                      {{"MAJOR", std::to_string(version.major)},
                       {"MINOR", std::to_string(version.minor)},
                       {"PATCH", std::to_string(version.patch)},
                       {"NUMBER", std::to_string((version.major * 100000) + (version.minor * 100) + version.patch)}});
    // From rocPRIM 4, its config.hpp asks for it by this name.
    toolchain.sources["rocprim_version.hpp"] = "#include <rocprim/rocprim_version.hpp>\n";
  }
  return toolchain;
}

std::vector<Finding> examine_rocm(const std::optional<fs::path>& chosen) {
  Rocm rocm;
  std::vector findings{examine("ROCm", [&] {
    rocm = find_rocm();
    return fmt::format("HIP {} in {}, by {}", rocm.version, rocm.root.string(), rocm.found_by);
  })};
  if (findings.front().is_found) {
    findings.push_back(examine("rocPRIM", [&] {
      const Rocprim rocprim = find_rocprim(chosen, rocm);
      return rocprim.version.name() + " in " + rocprim.include.string();
    }));
  }
  return findings;
}

Finished run_hipcc(const Strings& command, const fs::path& /*work*/, bool /*has_spare_core*/) {
  // With no AMD GPU in sight, hipcc would hand the source to nvcc.
  Strings for_amd{"env", "HIP_PLATFORM=amd"};
  for_amd.insert(for_amd.end(), command.begin(), command.end());
  return run_program(for_amd);
}

Strings code_objects_targets(const std::string& /*listed*/, const std::string& binary) {
  Strings targets;
  for (const KernelMetadata& kernel : read_code_objects(binary)) {
    if (std::ranges::count(targets, kernel.target) == 0) {
      targets.push_back(kernel.target);
    }
  }
  return targets;
}

int workgroup_of(const std::string& binary, Arch arch, const std::string& glob) {
  const std::vector<KernelMetadata> kernels = read_code_objects(binary);
  const KernelMetadata* kernel = find_kernel(kernels, arch, glob);
  return kernel == nullptr ? 0 : kernel->largest_workgroup;
}

} // namespace

const Compilers& rocm_compilers() {
  static const Compilers compilers{
      .foreign_code = {"cub/*", "thrust/*", "native/*", "primtune/*.cuh", "primtune/native/*", "primtune/own/*",
                       "primtune/trial/*"},
      .stand_ins = "rocprim/stand_ins",
      .fixture = "rocprim/fixture.hip.in",
      .consumer = "rocprim/consumer/consumer.hip.in",
      .probe = "rocprim/consumer/probe.hip",
      .find = rocm_toolchain,
      .library_version =
          [](const std::optional<fs::path>& chosen) {
            return find_rocprim(chosen, chosen ? Rocm{} : find_rocm()).version;
          },
      .examine = examine_rocm,
      .load_jit = load_hiprtc,
      .run_driver = run_hipcc,
      .probed_targets = code_objects_targets,
      .require_target = [](Arch arch) { require_known_target(arch.name(), find_rocm().hiprtc); },
      .bind =
          [](Program& program, const Layout& layout, Arch arch, const std::string& binary) {
            return bind_to_kernels(program, layout, arch, read_code_objects(binary));
          },
      .largest_block = workgroup_of};
  return compilers;
}

} // namespace primtune
