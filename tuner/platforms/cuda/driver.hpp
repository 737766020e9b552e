#pragma once

#include "base/shared_library.hpp"

#include <cuda.h>

#include <source_location>

namespace primtune {

// Loaded on first use, so that the program starts on a machine without a driver.
const SharedLibrary& cuda_driver();

// The driver, if it has `symbol`. Otherwise it throws an Error that says which driver this program needs.
const SharedLibrary& cuda_driver_with(const char* symbol);

// Throws a KernelFault or an Error, by the code.
void check_cuda(CUresult status, const char* call, std::source_location where = std::source_location::current());

} // namespace primtune

#define PRIMTUNE_DRIVER_WITH(NAME) ::primtune::cuda_driver_with(PRIMTUNE_QUOTE(NAME))

#define PRIMTUNE_DRIVER(NAME)                                                                                          \
  ([] {                                                                                                                \
    static auto* const entry_point = PRIMTUNE_FIND(PRIMTUNE_DRIVER_WITH(NAME), NAME);                                  \
    return entry_point;                                                                                                \
  }())

#define PRIMTUNE_CUDA(NAME, ...) ::primtune::check_cuda(PRIMTUNE_DRIVER(NAME)(__VA_ARGS__), #NAME)
