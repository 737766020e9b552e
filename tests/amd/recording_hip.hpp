// This program defines the part of HIP that rocPRIM's host code calls. A library that hipcc built finds these ahead of
// the real ones, and so runs with no GPU. It must be built with programs/made_up_gpus.hpp.
#pragma once

#include "platforms/rocm/code_object.hpp"

namespace primtune::testing {

struct RecordedLaunch {
  std::string kernel;
  std::uint64_t blocks = 0;
  int threads = 0;
  std::vector<std::vector<std::byte>> arguments;
};

struct RecordingHip {
  int device = 0;                      // one of those in programs/made_up_gpus.hpp
  std::vector<KernelMetadata> kernels; // they tell the sizes of the arguments
  std::vector<RecordedLaunch> launches;
};

RecordingHip& recording_hip();

} // namespace primtune::testing
