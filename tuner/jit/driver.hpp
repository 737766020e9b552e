#pragma once

#include "jit/compiler.hpp"

namespace primtune {

// Runs nvcc or hipcc. The request's options say what it makes; whatever that is comes back as the binary.
CompileResult compile_with_driver(const CompileRequest& request);

} // namespace primtune
