#pragma once

#include "model/platform.hpp"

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

  // These change how soon the binary comes, and not what it is.
  bool has_spare_core = false;
  std::size_t turn = 0; // of the modules that wait, one with the lowest is compiled first

  const Platform* platform = default_platform();
};

struct CompileResult {
  bool succeeded = false;
  std::string log;
  std::string binary;
};

class Compiler : NotCopied {
public:
  virtual ~Compiler() = default;

  // Source that does not compile is a result. A compiler that cannot run is an Error.
  virtual CompileResult compile(const CompileRequest& request) = 0;
};

// The platform's JIT for modules, and its driver for libraries. The request's options say what the driver makes, and
// whatever that is comes back as the binary.
std::unique_ptr<Compiler> make_real_compiler();

} // namespace primtune
