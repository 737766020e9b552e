#pragma once

#include "base/process.hpp"
#include "model/arch.hpp"

namespace primtune {

struct Cccl {
  fs::path include; // holds cub/, thrust/ and cuda/
  LibraryVersion version;
  bool is_toolkits_own = true;
};

struct Toolkit {
  fs::path root;
  std::string found_by;
  fs::path nvcc; // empty in a toolkit that has only NVRTC and the headers
  fs::path nvrtc;
  fs::path include;
  LibraryVersion version;
  Cccl cccl;

  // Only nvcc tells the patch level.
  [[nodiscard]] std::string version_name() const {
    return nvcc.empty() ? series_name(version.series()) : version.name();
  }
};

// The one that --cccl names. A version that primtune does not know is refused.
Cccl chosen_cccl(const fs::path& directory);

// By CUDA_HOME, CUDA_PATH, nvcc on the PATH, the conda environment, then /usr/local/cuda.
// `cccl` takes the place of the toolkit's own: an include directory, an install prefix or an unpacked wheel.
Toolkit find_toolkit(const std::optional<fs::path>& cccl);

// nvcc reads its source once for the host and then once for the device. This runs the steps that `nvcc --dryrun` lists,
// with those two passes at the same time. Nothing comes back unless all went well, and plain nvcc must then be run.
std::optional<Finished> run_passes_side_by_side(Strings nvcc_command, const fs::path& work);

} // namespace primtune
