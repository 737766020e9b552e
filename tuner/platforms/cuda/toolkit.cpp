#include "platforms/cuda/toolkit.hpp"

#include "platforms/cuda/platform.hpp"
#include "platforms/cuda/wheels.hpp"

#include <regex>

namespace primtune {
namespace {

// CUDA 12.9 is the first whose own CCCL is known.
constexpr std::string_view remedy =
    "Install the CUDA Toolkit (12.9 or later), then set CUDA_HOME to it or put its nvcc on the PATH.";
constexpr std::string_view wheels_remedy =
    " Or install NVIDIA's wheels: pip install 'cuda-toolkit[cccl,cudart,cupti,nvcc,nvrtc]==13.0.*'";

// Where NVIDIA's installer, conda and Debian put a toolkit's files.
const Strings& platform_directories() {
  static const Strings directories{"", "targets/x86_64-linux", "targets/sbsa-linux"};
  return directories;
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::optional<fs::path> find_nvrtc(const fs::path& root, const std::string& major = {}) {
  for (const std::string& platform : platform_directories()) {
    for (const char* directory : {"lib64", "lib", "lib/x86_64-linux-gnu"}) {
      std::set<fs::path> found;
      std::error_code absent;
      for (const auto& entry : fs::directory_iterator(root / platform / directory, absent)) {
        if (entry.path().filename().string().starts_with("libnvrtc.so." + major)) {
          found.insert(entry.path().lexically_normal());
        }
      }
      if (!found.empty()) {
        return *found.rbegin();
      }
    }
  }
  return std::nullopt;
}

bool has_a_compiler(const fs::path& root) { return is_there(root / "bin/nvcc") || find_nvrtc(root); }

// The first of `parts` that has it.
std::optional<fs::path> find_in(const std::vector<fs::path>& parts, const fs::path& file) {
  for (const fs::path& part : parts) {
    for (const std::string& platform : platform_directories()) {
      if (is_there(part / platform / file)) {
        return (part / platform / file).lexically_normal();
      }
    }
  }
  return std::nullopt;
}

std::optional<fs::path> find_runtime_headers(const std::vector<fs::path>& parts) {
  const std::optional<fs::path> header = find_in(parts, "include/cuda_fp16.h");
  return header ? std::optional(header->parent_path()) : std::nullopt;
}

CudaInstallation toolkit_in(const fs::path& root, const std::string& found_by) {
  return {.root = root, .found_by = found_by, .parts = {root}};
}

// The newest version that has NVRTC and the runtime's headers. Other packages often bring only a part of another.
std::optional<CudaInstallation> find_wheels(const std::vector<fs::path>& folders, const std::string& found_by) {
  for (const std::vector<fs::path>& parts : wheel_prefixes(folders)) {
    const auto with_nvrtc =
        std::ranges::find_if(parts, [](const fs::path& part) { return find_nvrtc(part).has_value(); });
    if (with_nvrtc != parts.end() && find_runtime_headers(parts)) {
      return CudaInstallation{
          .root = with_nvrtc->parent_path(), .found_by = found_by, .parts = parts, .is_in_wheels = true};
    }
  }
  return std::nullopt;
}

std::optional<CudaInstallation> find_in_usual_places(const fs::path& default_place) {
  const auto prefix = environment_variable("CONDA_PREFIX");
  // Many conda environments hold NVRTC for the sake of another package.
  if (prefix &&
      (is_there(fs::path(*prefix) / "bin/nvcc") || (!has_a_compiler(default_place) && has_a_compiler(*prefix)))) {
    return toolkit_in(*prefix, "CONDA_PREFIX");
  }
  return has_a_compiler(default_place) ? std::optional(toolkit_in(default_place, "its default place")) : std::nullopt;
}

// It fills in where the installation is, and not yet what it has.
CudaInstallation locate(const fs::path& default_place) {
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const auto root = environment_variable(variable)) {
      if (has_a_compiler(*root)) {
        return toolkit_in(fs::absolute(*root), variable);
      }
      if (const auto wheels = find_wheels({fs::absolute(*root)}, variable)) {
        return *wheels;
      }
      throw missing("{} is {}, which has no bin/nvcc and no NVRTC. {}", variable, *root, remedy);
    }
  }
  if (const auto nvcc = find_on_path("nvcc")) {
    return toolkit_in(fs::canonical(*nvcc).parent_path().parent_path(), "nvcc on the PATH");
  }
  const std::optional<CudaInstallation> usual = find_in_usual_places(default_place);
  // An image that is only for running programs has NVRTC in the default place, and no headers.
  if (!usual || !find_runtime_headers(usual->parts)) {
    if (const auto wheels = find_wheels(listed_wheel_folders(), "NVIDIA's wheels")) {
      return *wheels;
    }
  }
  if (!usual) {
    throw missing("no CUDA Toolkit was found. {}{}", remedy,
                  std::getenv(wheels_variable) != nullptr ? wheels_remedy : "");
  }
  return *usual;
}

Error lacks(const CudaInstallation& installation, std::string_view what) {
  return missing("the CUDA Toolkit in {} has no {}. {}{}", installation.root.string(), what, remedy,
                 installation.is_in_wheels ? wheels_remedy : "");
}

fs::path cupti_in(const std::vector<fs::path>& parts) {
  for (const fs::path& part : parts) {
    for (const char* directory : {"extras/CUPTI/lib64", "lib64", "lib", "lib/x86_64-linux-gnu"}) {
      for (const fs::path& file : entries_of(part / directory)) {
        if (file.filename().string().starts_with("libcupti.so")) {
          return fs::absolute(part / directory);
        }
      }
    }
  }
  return {};
}

LibraryVersion nvcc_version(const fs::path& nvcc) {
  const Finished finished = run_program({nvcc, "--version"});
  std::smatch match;
  if (!std::regex_search(finished.output, match, std::regex(R"(V(\d{1,3})\.(\d{1,3})\.(\d{1,5}))"))) {
    throw missing("{} does not print its version, and ends with status {} and '{}'. {}", nvcc.string(), finished.status,
                  printable(first_lines(finished.output, 1)), remedy);
  }
  return {std::stoi(match[1]), std::stoi(match[2]), std::stoi(match[3])};
}

LibraryVersion runtime_version(const fs::path& include) {
  const std::string header = read_file_if_present(include / "cuda_runtime_api.h").value_or("");
  std::smatch match;
  if (!std::regex_search(header, match, std::regex(R"(#define CUDART_VERSION +(\d{5})\b)"))) {
    throw missing("{} has no cuda_runtime_api.h that gives its version. {}", include.string(), remedy);
  }
  const int number = std::stoi(match[1]);
  return {number / 1000, number % 1000 / 10, 0};
}

std::optional<Cccl> cccl_below(const fs::path& directory) {
  for (const char* below : {"", "cccl", "include/cccl", "include", "targets/x86_64-linux/include/cccl",
                            "nvidia/cu13/include/cccl", "nvidia/cuda_cccl/include"}) {
    const fs::path include = fs::absolute(directory / below).lexically_normal();
    const std::string header = read_file_if_present(include / "cub/version.cuh").value_or("");
    std::smatch match;
    if (std::regex_search(header, match, std::regex(R"(#define CUB_VERSION (\d{6})\b)"))) {
      return Cccl{include, LibraryVersion::from_number(std::stoi(match[1]))};
    }
  }
  return std::nullopt;
}

Cccl with_known_version(const Cccl& cccl) {
  const int series = cccl.version.series();
  const int oldest_cccl = cuda_platform().known_series.front();
  const int newest_cccl = cuda_platform().known_series.back();
  if (series < oldest_cccl || series > newest_cccl) {
    throw missing("{} holds CCCL {}, which is too {}: this primtune knows {} to {}. Name one of those with --cccl DIR, "
                  "or {}.",
                  cccl.include.string(), cccl.version.name(), series < oldest_cccl ? "old" : "new",
                  series_name(oldest_cccl), series_name(newest_cccl),
                  series < oldest_cccl ? "use the one in CUDA 12.9 or later" : "get a newer primtune");
  }
  return cccl;
}

} // namespace

Cccl chosen_cccl(const fs::path& directory) {
  std::optional<Cccl> cccl = cccl_below(directory);
  if (!cccl) {
    throw bad_input("--cccl {}: there is no cub/version.cuh in it, or in its include directory", directory.string());
  }
  cccl->is_toolkits_own = false;
  return with_known_version(*cccl);
}

Cccl installed_cccl(const CudaInstallation& installation) {
  if (const std::optional<Cccl> cccl = cccl_below(installation.include)) {
    return with_known_version(*cccl);
  }
  if (!installation.is_in_wheels) {
    throw missing("{} holds no CCCL. Install it, or name one with --cccl DIR.", installation.include.string());
  }
  for (const fs::path& part : installation.parts) {
    if (std::optional<Cccl> cccl = cccl_below(part)) {
      cccl->is_toolkits_own = false;
      return with_known_version(*cccl);
    }
  }
  throw missing("NVIDIA's wheels in {} hold no CCCL. Run `pip install 'cuda-toolkit[cccl]=={}.*'`, or name one with "
                "--cccl DIR.",
                installation.root.string(), series_name(installation.version.series()));
}

CudaInstallation find_cuda(const fs::path& default_place) {
  CudaInstallation found = locate(default_place);
  const std::optional<fs::path> include = find_runtime_headers(found.parts);
  if (!include) {
    throw lacks(found, "runtime headers");
  }
  found.include = *include;
  // nvcc looks for the headers beside itself, so one from a wheel that was installed elsewhere is of no use.
  const fs::path nvcc = (found.is_in_wheels ? include->parent_path() : found.root) / "bin/nvcc";
  found.nvcc = is_there(nvcc) ? nvcc : fs::path();
  found.version = found.nvcc.empty() ? runtime_version(found.include) : nvcc_version(found.nvcc);
  for (const fs::path& part : found.parts) {
    if (const auto nvrtc = find_nvrtc(part, std::to_string(found.version.major))) {
      found.nvrtc = *nvrtc;
      return found;
    }
  }
  throw lacks(found, fmt::format("libnvrtc.so.{}", found.version.major));
}

Toolkit find_toolkit(const std::optional<fs::path>& cccl) {
  const CudaInstallation installation = find_cuda();
  return {installation, cccl ? chosen_cccl(*cccl) : installed_cccl(installation)};
}

fs::path find_cupti() {
  std::vector<std::vector<fs::path>> places = wheel_prefixes(listed_wheel_folders());
  try {
    places.insert(places.begin(), find_cuda().parts);
  } catch (const Error& error) {
    // Recording needs no toolkit.
    if (error.status() != ExitStatus::missing_environment) {
      throw;
    }
  }
  for (const std::vector<fs::path>& parts : places) {
    if (fs::path directory = cupti_in(parts); !directory.empty()) {
      return directory;
    }
  }
  return {};
}

} // namespace primtune
