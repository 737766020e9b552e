#pragma once

#include "base/process.hpp"
#include "model/arch.hpp"

namespace primtune {

struct Cccl {
  fs::path include; // holds cub/, thrust/ and cuda/
  LibraryVersion version;
  bool is_toolkits_own = true;
};

// A CUDA Toolkit, or the parts of one in NVIDIA's wheels.
struct CudaInstallation {
  fs::path root;
  std::string found_by;
  std::vector<fs::path> parts; // the root, or the prefixes that the wheels were unpacked to
  fs::path nvcc;               // empty in a toolkit that has only NVRTC and the headers
  fs::path nvrtc;
  fs::path include;
  LibraryVersion version;
  bool is_in_wheels = false;

  // Only nvcc tells the patch level.
  [[nodiscard]] std::string version_name() const {
    return nvcc.empty() ? series_name(version.series()) : version.name();
  }
};

struct Toolkit : CudaInstallation {
  Cccl cccl;
};

// By CUDA_HOME, CUDA_PATH, nvcc on the PATH, the conda environment, the default place, then PRIMTUNE_WHEELS.
CudaInstallation find_cuda(const fs::path& default_place = "/usr/local/cuda");

// The one that --cccl names. A version that primtune does not know is refused.
Cccl chosen_cccl(const fs::path& directory);
Cccl installed_cccl(const CudaInstallation& installation);

// `cccl` takes the place of the toolkit's own: an include directory, an install prefix or an unpacked wheel.
Toolkit find_toolkit(const std::optional<fs::path>& cccl);

// The directory of the installation's CUPTI, or else of one in NVIDIA's wheels. Empty if there is none.
fs::path find_cupti();

// nvcc reads its source once for the host and then once for the device. This runs the steps that `nvcc --dryrun` lists,
// with those two passes at the same time. Nothing comes back unless all went well, and plain nvcc must then be run.
std::optional<Finished> run_passes_side_by_side(Strings nvcc_command, const fs::path& work);

} // namespace primtune
