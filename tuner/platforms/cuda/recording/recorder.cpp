#include "platforms/cuda/recording/recorder.hpp"

#include "platforms/cuda/recording/variables.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune {
namespace {

// Within a build directory, or in an installed program's prefix.
fs::path injected_library() {
  const fs::path directory = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& prefix : {directory, directory.parent_path()}) {
    if (fs::path library = prefix / "lib/primtune/libprimtune_record.so"; fs::exists(library)) {
      return library;
    }
  }
  throw missing("this primtune has no lib/primtune/libprimtune_record.so, which is built only where CUPTI's headers "
                "are. Install CUPTI with the CUDA Toolkit, and build and install primtune again.");
}

Environment cuda_environment() {
  if (const std::optional<std::string> other = environment_variable(injected::injection_variable)) {
    throw missing("another profiler is attached: {0} is {1}, and CUPTI serves only one. Run primtune outside it, or "
                  "unset {0}.",
                  injected::injection_variable, printable(*other));
  }
  // Where there is no CUPTI, the program may still bring its own, as PyTorch does.
  return {{injected::injection_variable, injected_library()}, {injected::cupti_directory_variable, find_cupti()}};
}

std::string describe_recording() {
  const std::string cupti = cuda_environment().at(injected::cupti_directory_variable);
  return cupti.empty() ? "the toolkit has no CUPTI, so a program must bring its own, as PyTorch does"
                       : "with CUPTI in " + cupti;
}

} // namespace

const Recorder& cuda_recorder() {
  static const Recorder recorder{injected_library, cuda_environment, describe_recording, plan_cuda_launch,
                                 name_cuda_calls};
  return recorder;
}

} // namespace primtune
