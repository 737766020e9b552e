#pragma once

#include "jit/compiler.hpp"

namespace primtune {

// The request's options say what nvcc makes; whatever that is comes back as the binary.
class Nvcc final : public Compiler {
public:
  CompileResult compile(const CompileRequest& request) override;
};

} // namespace primtune
