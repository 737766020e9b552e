#pragma once

#include "base/shared_library.hpp"

// Without its templates, each function has one type by which to load it.
#define __HIP_DISABLE_CPP_FUNCTIONS__ // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>

#include <source_location>

namespace primtune {

// Throws a KernelFault or an Error, by the code.
void check_hip(hipError_t status, const char* call, std::source_location where = std::source_location::current());

} // namespace primtune

#ifdef __HIP_PLATFORM_NVIDIA__
// There the functions are inline wrappers of CUDA's.
#define PRIMTUNE_HIP_FUNCTION(NAME) NAME
#else
namespace primtune {

// Loaded on first use, so that the program starts on a machine without ROCm.
const SharedLibrary& hip_runtime();

} // namespace primtune

#define PRIMTUNE_HIP_FUNCTION(NAME)                                                                                    \
  ([] {                                                                                                                \
    static auto* const entry_point = PRIMTUNE_FIND(::primtune::hip_runtime(), NAME);                                   \
    return entry_point;                                                                                                \
  }())
#endif

#define PRIMTUNE_HIP(NAME, ...) ::primtune::check_hip(PRIMTUNE_HIP_FUNCTION(NAME)(__VA_ARGS__), #NAME)
