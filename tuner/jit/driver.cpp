#include "jit/driver.hpp"

#include "base/error.hpp"
#include "base/process.hpp"
#include "jit/nvcc_passes.hpp"

namespace primtune {

CompileResult compile_with_driver(const CompileRequest& request) {
  const TemporaryDirectory work(request.scratch);
  write_file(work.path() / "consumer.cu", request.source);
  write_tree(work.path() / "headers", request.headers);

  // With TMPDIR here, a compiler that is killed leaves nothing behind.
  Strings command{"env", "TMPDIR=" + work.path().string(), request.compiler};
  if (request.vendor == Vendor::amd) {
    // With no AMD GPU in sight, hipcc would hand the source to nvcc.
    command.insert(command.begin() + 1, "HIP_PLATFORM=amd");
  }
  command.insert(command.end(), request.options.begin(), request.options.end());
  command.push_back("-I" + (work.path() / "headers").string());
  for (std::size_t i = 0; i < request.include_roots.size(); ++i) {
    // Both hand a path to a shell, and nvcc splits it at commas, so they see users' directories only through links.
    const fs::path link = work.path() / fmt::format("include{}", i);
    fs::create_directory_symlink(fs::absolute(request.include_roots[i]), link);
    command.push_back("-I" + link.string());
  }
  command.insert(command.end(), {(work.path() / "consumer.cu").string(), "-o", (work.path() / "output").string()});

  const std::optional<Finished> overlapped = request.has_spare_core && request.vendor == Vendor::nvidia
                                                 ? run_passes_side_by_side(command, work.path())
                                                 : std::nullopt;
  const Finished finished = overlapped ? *overlapped : run_program(command);
  CompileResult result{finished.status == 0, finished.output, {}};
  if (result.succeeded) {
    result.binary = read_file(work.path() / "output");
  }
  return result;
}

} // namespace primtune
