#pragma once

#include "base/files.hpp"
#include "base/text.hpp"
#include "model/records.hpp"

#include <memory>
#include <string>

namespace primtune {

struct CompileRequest {
  enum class Product { module, library };

  Product product = Product::module;
  std::string source;
  Strings options;
  FileTree headers; // an include root ahead of the others

  // Where things are. The cache leaves these out of its key, and hashes what is in them instead.
  std::string compiler;
  Strings include_roots;
  std::string scratch;

  bool has_spare_core = false; // which changes how soon the binary comes, and not what it is
  Vendor vendor = Vendor::nvidia;
};

struct CompileResult {
  bool succeeded = false;
  std::string log;
  std::string binary;
};

class Compiler {
public:
  Compiler() = default;
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  virtual ~Compiler() = default;

  // Source that does not compile is a result. A compiler that cannot run is an Error.
  virtual CompileResult compile(const CompileRequest& request) = 0;
};

// NVRTC or hiprtc for modules, nvcc or hipcc for libraries.
std::unique_ptr<Compiler> make_real_compiler();

// Each throws an Error with the remedy if the program was built without its platform.
std::unique_ptr<Compiler> load_nvrtc(const fs::path& library);
std::unique_ptr<Compiler> load_hiprtc(const fs::path& library);

// What one kernel in a `ptxas -v` log uses, or with no name, the most that any does.
Resources read_ptxas_log(const std::string& log, const std::string& kernel = {});

} // namespace primtune
