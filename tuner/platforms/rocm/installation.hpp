#pragma once

#include "model/arch.hpp"

namespace primtune {

struct Rocm {
  fs::path root;
  std::string found_by;
  fs::path hiprtc;  // its own library, or up to ROCm 5.2 the runtime
  fs::path runtime; // libamdhip64
  fs::path hipcc;   // empty in an installation without it
  std::string version;
};

struct Rocprim {
  fs::path include; // holds rocprim/
  LibraryVersion version;
};

// By ROCM_PATH, the conda environment, /opt/rocm, then /usr.
Rocm find_rocm();

// `chosen` takes the place of the installed one: an include directory, an install prefix or a checkout.
// A generation that primtune does not know is refused.
Rocprim find_rocprim(const std::optional<fs::path>& chosen, const Rocm& rocm);

// Refuses a target, such as gfx90a, that this hiprtc cannot compile for.
void require_known_target(const std::string& target, const fs::path& hiprtc);

// Refuses a target that this rocPRIM would take for another.
void require_support_for(Arch arch, const Rocprim& rocprim, const Rocm& rocm);

} // namespace primtune
