#include "base/shared_library.hpp"
#include "platforms/rocm/installation.hpp"
#include "platforms/rocm/platform.hpp"

#include <hip/hiprtc.h>

namespace primtune {
namespace {

class Hiprtc final : public Compiler {
public:
  explicit Hiprtc(const fs::path& library) : path_(library), library_(library) {}

  CompileResult compile(const CompileRequest& request) override {
    // hiprtc aborts on a target that it does not know.
    constexpr std::string_view target_flag = "--gpu-architecture=";
    for (const std::string& option : request.options) {
      if (option.starts_with(target_flag)) {
        require_known_target(option.substr(target_flag.size()), path_);
      }
    }
    Strings options = request.options;
    for (const std::string& root : request.include_roots) {
      options.push_back("-I" + root);
    }
    std::vector<const char*> arguments = mapped(options, &std::string::c_str);

    hiprtcProgram program = nullptr;
    check(PRIMTUNE_FIND(library_, hiprtcCreateProgram)(&program, request.source.c_str(), "variant.hip", 0, nullptr,
                                                       nullptr),
          "hiprtcCreateProgram");
    const std::unique_ptr<hiprtcProgram, decltype(&hiprtcDestroyProgram)> owner(
        &program, PRIMTUNE_FIND(library_, hiprtcDestroyProgram));
    const hiprtcResult status = compile_in(request.scratch, program, arguments);

    const auto read = [&](auto get_size, auto get_bytes) {
      std::size_t size = 0;
      check(get_size(program, &size), "reading hiprtc's output");
      std::string bytes(size, '\0');
      check(size == 0 ? HIPRTC_SUCCESS : get_bytes(program, bytes.data()), "reading hiprtc's output");
      return bytes;
    };
    CompileResult result;
    result.log = read(PRIMTUNE_FIND(library_, hiprtcGetProgramLogSize), PRIMTUNE_FIND(library_, hiprtcGetProgramLog));
    std::erase(result.log, '\0');
    if (status == HIPRTC_ERROR_COMPILATION) {
      return result;
    }
    check(status, fmt::format("hiprtc ({})", trim(result.log)));
    result.succeeded = true;
    result.binary = read(PRIMTUNE_FIND(library_, hiprtcGetCodeSize), PRIMTUNE_FIND(library_, hiprtcGetCode));
    return result;
  }

private:
  // NOLINTBEGIN(concurrency-mt-unsafe): a worker has one thread
  hiprtcResult compile_in(const fs::path& scratch, hiprtcProgram program, std::vector<const char*>& arguments) const {
    // comgr writes its intermediate files there, and leaves them if it is killed.
    setenv("TMPDIR", scratch.c_str(), 1);
    // From ROCm 6.4 it would also keep a second copy of each build in the home directory.
    setenv("AMD_COMGR_CACHE", "0", 1);
    // It may search ROCm's include directory first. Where that is /usr/include, the C++ library then cannot find the C
    // library behind it.
    const auto root = environment_variable("ROCM_PATH");
    if (path_.string().starts_with("/usr/lib") && path_.filename().string().starts_with("libhiprtc")) {
      setenv("ROCM_PATH", scratch.c_str(), 1);
    }
    const hiprtcResult status =
        PRIMTUNE_FIND(library_, hiprtcCompileProgram)(program, static_cast<int>(arguments.size()), arguments.data());
    // This worker runs hipcc too.
    root ? setenv("ROCM_PATH", root->c_str(), 1) : unsetenv("ROCM_PATH");
    return status;
  }
  // NOLINTEND(concurrency-mt-unsafe)

  void check(hiprtcResult status, std::string_view call) const {
    if (status != HIPRTC_SUCCESS) {
      throw missing("{} failed: {}", call, PRIMTUNE_FIND(library_, hiprtcGetErrorString)(status));
    }
  }

  fs::path path_;
  SharedLibrary library_;
};

} // namespace

std::unique_ptr<Compiler> load_hiprtc(const fs::path& library) { return std::make_unique<Hiprtc>(library); }

} // namespace primtune
