#include "compile/compiler.hpp"

#include "compile/toolchain.hpp"

namespace primtune {
namespace {

CompileResult compile_with_driver(const CompileRequest& request) {
  const TemporaryDirectory work(request.scratch);
  write_file(work.path() / "consumer.cu", request.source);
  write_tree(work.path() / "headers", request.headers);
  // With TMPDIR here, a compiler that is killed leaves nothing behind.
  Strings command{"env", "TMPDIR=" + work.path().string(), request.compiler};
  command.insert(command.end(), request.options.begin(), request.options.end());
  command.push_back("-I" + (work.path() / "headers").string());
  for (std::size_t i = 0; i < request.include_roots.size(); ++i) {
    // The drivers hand a path to a shell, and nvcc splits it at commas, so they see users' directories only through
    // links.
    const fs::path link = work.path() / fmt::format("include{}", i);
    fs::create_directory_symlink(fs::absolute(request.include_roots[i]), link);
    command.push_back("-I" + link.string());
  }
  command.insert(command.end(), {(work.path() / "consumer.cu").string(), "-o", (work.path() / "output").string()});
  const Finished finished = request.platform->compilers->run_driver(command, work.path(), request.has_spare_core);
  return {finished.status == 0, finished.output, finished.status == 0 ? read_file(work.path() / "output") : ""};
}

class RealCompiler final : public Compiler {
public:
  CompileResult compile(const CompileRequest& request) override {
    if (request.product == CompileRequest::Product::library) {
      return compile_with_driver(request);
    }
    if (!jit_) {
      jit_ = request.platform->compilers->load_jit(request.compiler);
    }
    return jit_->compile(request);
  }

private:
  std::unique_ptr<Compiler> jit_; // a worker serves one pool, and so one toolchain
};

} // namespace

std::unique_ptr<Compiler> make_real_compiler() { return std::make_unique<RealCompiler>(); }

} // namespace primtune
