#pragma once

#include "model/arch.hpp"

#include <cuda.h>

#include <functional>

namespace primtune {

// Reads the launches of consumer libraries' calls from a graph that is never run.
class CapturedCalls {
public:
  // As Device::launches_of.
  std::optional<std::string> launches_of(const std::string& library, Arch arch, CUstream stream,
                                         const std::function<void()>& call);

private:
  std::map<std::string, std::map<std::string, std::string>> machine_code_; // by library, and then by kernel
};

} // namespace primtune
