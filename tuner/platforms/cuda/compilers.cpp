#include "compile/device_code.hpp"
#include "platforms/cuda/platform.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune {
namespace {

// A folder among the device code that stands in for the standard library where a user's header is compiled by NVRTC.
constexpr const char* user_stand_ins = "cub/user/stand_ins";

Toolchain cuda_toolchain(Arch arch, const std::optional<fs::path>& cccl) {
  const Toolkit toolkit = find_toolkit(cccl);
  const std::string arch_flag = "-arch=" + arch.name();
  Toolchain toolchain{
      .compiler = (toolkit.nvcc.empty() ? "NVRTC " : "CUDA ") + toolkit.version_name(),
      .places =
          fmt::format("the CCCL in {} and the toolkit in {}", toolkit.cccl.include.string(), toolkit.root.string()),
      .library = toolkit.cccl.version,
      .library_hash = hash_headers(toolkit.cccl.include, {"cub", "cuda", "nv", "thrust"}),
      .sources = harness_sources(arch.platform),
      .jit = {.options = {arch_flag, "-std=c++17", "-default-device", "-device-int128", "--ptxas-options=-v"},
              .compiler = toolkit.nvrtc,
              .include_roots = {toolkit.cccl.include, toolkit.include},
              .platform = arch.platform},
      .driver = toolkit.nvcc,
      .driver_flags = {arch_flag},
      // Hidden symbols keep each library's copy of CUB and of the runtime to itself. std::plus needs the relaxation.
      .shared_library_flags = {"-shared", "-Xcompiler=-fPIC,-fvisibility=hidden", "-Xptxas=-v",
                               "--expt-relaxed-constexpr"},
      // Compiled and not just preprocessed, because nvcc -E refuses several architectures.
      .probe_flags = {"-c"},
      .driver_roots = toolkit.cccl.is_toolkits_own ? Strings{} : Strings{toolkit.cccl.include}};
  // The nvcc in CUDA 13.0's wheels looks for the runtime in lib64/, and they have it in lib/.
  if (const fs::path prefix = toolkit.nvcc.parent_path().parent_path(); toolkit.include == prefix / "include" &&
                                                                        !fs::exists(prefix / "lib64") &&
                                                                        fs::exists(prefix / "lib/libcudart_static.a")) {
    toolchain.shared_library_flags.push_back("-L" + (prefix / "lib").string());
  }
  constexpr std::string_view standard_headers =
      "algorithm array assert.h cassert cfloat climits cmath cstddef cstdint cstdio cstdlib cstring float.h functional "
      "limits limits.h math.h stddef.h stdint.h stdio.h stdlib.h string.h tuple utility";
  for (const std::string& name : split(standard_headers, ' ')) {
    toolchain.sources[fmt::format("{}/{}", user_stand_ins, name)] = "#include \"../standard_library.cuh\"\n";
  }
  return toolchain;
}

std::vector<Finding> examine_cuda(const std::optional<fs::path>& chosen) {
  std::optional<Cccl> cccl;
  std::vector findings{examine("CUDA Toolkit", [&] {
    const Toolkit toolkit = find_toolkit(chosen);
    cccl = toolkit.cccl;
    return fmt::format("{} in {}, by {}", toolkit.version_name(), toolkit.root.string(), toolkit.found_by);
  })};
  if (cccl) {
    findings.push_back({"CCCL", true, cccl->version.name() + " in " + cccl->include.string()});
  }
  return findings;
}

Finished run_nvcc(const Strings& command, const fs::path& work, bool has_spare_core) {
  const std::optional<Finished> overlapped = has_spare_core ? run_passes_side_by_side(command, work) : std::nullopt;
  return overlapped ? *overlapped : run_program(command);
}

// The log is that of `ptxas -v`.
Resources read_ptxas_log(const std::string& log, const std::string& kernel) {
  std::string_view part = log;
  if (const std::string heading = "Compiling entry function '"; !kernel.empty()) {
    const std::size_t begin = std::min(log.size(), log.find(heading + kernel + "'"));
    part = part.substr(begin, log.find(heading, begin + 1) - begin);
  }
  const auto largest_before = [&](std::string_view unit) {
    std::int64_t largest = 0;
    for (std::size_t end = part.find(unit); end != std::string::npos; end = part.find(unit, end + 1)) {
      const std::size_t begin = part.find_last_not_of("0123456789", end - 1) + 1;
      largest = std::max(largest, parse_integer(part.substr(begin, end - begin)).value_or(0));
    }
    return static_cast<int>(largest);
  };
  return {largest_before(" registers"), largest_before(" bytes smem"), largest_before(" bytes spill stores")};
}

Strings listed_targets(const std::string& arch_list, const std::string& /*binary*/) {
  Strings targets;
  for (const std::string& value : arch_list.empty() ? Strings{} : split(arch_list, ',')) {
    targets.push_back(Arch{static_cast<int>(parse_integer(trim(value)).value_or(0) / 10)}.name());
  }
  return targets;
}

} // namespace

const Compilers& cuda_compilers() {
  static const Compilers compilers{
      .foreign_code = {"rocprim/*", "primtune/rocprim/*"},
      .stand_ins = "cub/stand_ins",
      .user_stand_ins = user_stand_ins,
      .fixture = "fixtures/fixture.cu.in",
      .segmented_fixture = "fixtures/segmented.cu.in",
      .consumer = "consumer/consumer.cu.in",
      .probe = "consumer/probe.cu",
      .type_description = "cub/user/describe.cu.in",
      .union_test = "cub/user/holds_union.cu.in",
      .header_advice = "NVRTC compiles it as device code. Put what only the host needs under #ifndef __CUDACC_RTC__.",
      .find = cuda_toolchain,
      .library_version =
          [](const std::optional<fs::path>& cccl) {
            return (cccl ? chosen_cccl(*cccl) : find_toolkit({}).cccl).version;
          },
      .examine = examine_cuda,
      .load_jit = load_nvrtc,
      .run_driver = run_nvcc,
      .probed_targets = listed_targets,
      .resources_in_log = read_ptxas_log};
  return compilers;
}

} // namespace primtune
