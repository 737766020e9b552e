#include "base/shared_library.hpp"
#include "jit/compiler.hpp"

#include <hip/hiprtc.h>

#include <algorithm>

namespace primtune {
namespace {

// hiprtc aborts on a target that comgr, its back end, does not know.
Strings targets_of_comgr(const fs::path& directory) {
  fs::path path = "libamd_comgr.so.2";
  for (const char* name : {"libamd_comgr.so.2", "libamd_comgr.so.3"}) {
    path = fs::exists(directory / name) ? directory / name : path;
  }
  const SharedLibrary comgr(path);
  std::size_t count = 0;
  comgr.find<int(std::size_t*)>("amd_comgr_get_isa_count")(&count);
  Strings targets;
  for (std::size_t i = 0; i < count; ++i) {
    const char* name = "";
    comgr.find<int(std::size_t, const char**)>("amd_comgr_get_isa_name")(i, &name);
    // The last part of amdgcn-amd-amdhsa--gfx90a. rocPRIM begins with gfx8.
    const std::string target = split(name, '-').back();
    if (target.starts_with("gfx") && !target.starts_with("gfx6") && !target.starts_with("gfx7")) {
      targets.push_back(target);
    }
  }
  return targets;
}

class Hiprtc final : public Compiler {
public:
  explicit Hiprtc(const fs::path& library) : library_(library), targets_(targets_of_comgr(library.parent_path())) {}

  CompileResult compile(const CompileRequest& request) override {
    require_known_target(request.options);
    Strings options = request.options;
    for (const std::string& root : request.include_roots) {
      options.push_back("-I" + root);
    }
    std::vector<const char*> arguments;
    std::ranges::transform(options, std::back_inserter(arguments), &std::string::c_str);

    hiprtcProgram program = nullptr;
    check(PRIMTUNE_FIND(library_, hiprtcCreateProgram)(&program, request.source.c_str(), "variant.hip", 0, nullptr,
                                                       nullptr),
          "hiprtcCreateProgram");
    const std::unique_ptr<hiprtcProgram, decltype(&hiprtcDestroyProgram)> owner(
        &program, PRIMTUNE_FIND(library_, hiprtcDestroyProgram));
    // comgr writes its intermediate files there, and leaves them if it is killed.
    setenv("TMPDIR", request.scratch.c_str(), 1); // NOLINT(concurrency-mt-unsafe): a worker has one thread
    const hiprtcResult status =
        PRIMTUNE_FIND(library_, hiprtcCompileProgram)(program, static_cast<int>(arguments.size()), arguments.data());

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
  void require_known_target(const Strings& options) const {
    constexpr std::string_view flag = "--gpu-architecture=";
    for (const std::string& option : options) {
      if (option.starts_with(flag) && std::ranges::count(targets_, option.substr(flag.size())) == 0) {
        throw bad_input("this hiprtc does not know {}. It knows: {}. ROCM_PATH chooses another installation.",
                        option.substr(flag.size()), join(targets_, ", "));
      }
    }
  }

  void check(hiprtcResult status, std::string_view call) const {
    if (status != HIPRTC_SUCCESS) {
      throw missing("{} failed: {}", call, PRIMTUNE_FIND(library_, hiprtcGetErrorString)(status));
    }
  }

  SharedLibrary library_;
  Strings targets_;
};

} // namespace

std::unique_ptr<Compiler> load_hiprtc(const fs::path& library) { return std::make_unique<Hiprtc>(library); }

} // namespace primtune
