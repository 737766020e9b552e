#pragma once

#include "base/shared_library.hpp"
#include "jit/compiler.hpp"

namespace primtune {

class Nvrtc final : public Compiler {
public:
  explicit Nvrtc(const fs::path& library);

  CompileResult compile(const CompileRequest& request) override;

private:
  SharedLibrary library_;
  int version_ = 0; // 13.0 is 1300
};

} // namespace primtune
