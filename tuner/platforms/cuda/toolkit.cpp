#include "platforms/cuda/toolkit.hpp"

#include "platforms/cuda/platform.hpp"

#include <regex>

namespace primtune {
namespace {

// CUDA 12.9 is the first whose own CCCL is known.
constexpr std::string_view remedy =
    "Install the CUDA Toolkit (12.9 or later), then set CUDA_HOME to it or put its nvcc on the PATH.";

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

std::pair<fs::path, std::string> find_root() {
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const auto root = environment_variable(variable)) {
      if (!has_a_compiler(*root)) {
        throw missing("{} is {}, which has no bin/nvcc and no NVRTC. {}", variable, *root, remedy);
      }
      return {fs::absolute(*root), variable};
    }
  }
  if (const auto nvcc = find_on_path("nvcc")) {
    return {fs::canonical(*nvcc).parent_path().parent_path(), "nvcc on the PATH"};
  }
  const auto prefix = environment_variable("CONDA_PREFIX");
  const fs::path usual = "/usr/local/cuda";
  // Many conda environments hold NVRTC for the sake of another package.
  if (prefix && (is_there(fs::path(*prefix) / "bin/nvcc") || (!has_a_compiler(usual) && has_a_compiler(*prefix)))) {
    return {*prefix, "CONDA_PREFIX"};
  }
  if (has_a_compiler(usual)) {
    return {usual, "its default place"};
  }
  throw missing("no CUDA Toolkit was found. {}", remedy);
}

fs::path find_in(const fs::path& root, const Strings& names, std::string_view what) {
  for (const std::string& platform : platform_directories()) {
    for (const std::string& name : names) {
      if (is_there(root / platform / name)) {
        return (root / platform / name).lexically_normal();
      }
    }
  }
  throw missing("the CUDA Toolkit in {} has no {}. {}", root.string(), what, remedy);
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

Cccl toolkits_cccl(const fs::path& include) {
  const std::optional<Cccl> cccl = cccl_below(include);
  if (!cccl) {
    throw missing("{} holds no CCCL. Install it, or name one with --cccl DIR.", include.string());
  }
  return with_known_version(*cccl);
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

Toolkit find_toolkit(const std::optional<fs::path>& cccl) {
  Toolkit toolkit;
  std::tie(toolkit.root, toolkit.found_by) = find_root();
  toolkit.nvcc = is_there(toolkit.root / "bin/nvcc") ? toolkit.root / "bin/nvcc" : fs::path();
  toolkit.include = find_in(toolkit.root, {"include/cuda_fp16.h"}, "runtime headers").parent_path();
  toolkit.version = toolkit.nvcc.empty() ? runtime_version(toolkit.include) : nvcc_version(toolkit.nvcc);
  const auto nvrtc = find_nvrtc(toolkit.root, std::to_string(toolkit.version.major));
  if (!nvrtc) {
    throw missing("the CUDA Toolkit in {} has no libnvrtc.so.{}. {}", toolkit.root.string(), toolkit.version.major,
                  remedy);
  }
  toolkit.nvrtc = *nvrtc;
  toolkit.cccl = cccl ? chosen_cccl(*cccl) : toolkits_cccl(toolkit.include);
  return toolkit;
}

} // namespace primtune
