#include "base/hash.hpp"
#include "base/shared_library.hpp"
#include "platforms/cuda/platform.hpp"

#include <nvrtc.h>
#include <unistd.h>

namespace primtune {
namespace {

std::vector<int> supported_numbers(const SharedLibrary& library) {
  int count = 0;
  PRIMTUNE_FIND(library, nvrtcGetNumSupportedArchs)(&count);
  std::vector<int> numbers(static_cast<std::size_t>(count));
  PRIMTUNE_FIND(library, nvrtcGetSupportedArchs)(numbers.data());
  return numbers;
}

class Nvrtc final : public Compiler {
public:
  explicit Nvrtc(const fs::path& library);

  CompileResult compile(const CompileRequest& request) override;

private:
  void require_known_architecture(const Strings& options) const;

  SharedLibrary library_;
  int version_ = 0; // 13.0 is 1300
};

Nvrtc::Nvrtc(const fs::path& library) : library_(library) {
  int major = 0;
  int minor = 0;
  PRIMTUNE_FIND(library_, nvrtcVersion)(&major, &minor);
  version_ = (major * 100) + minor;
  // NVRTC opens this by its bare name, which works outside the loader's path only if it is already loaded.
  const fs::path builtins = library.parent_path() / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
  if (fs::exists(builtins)) {
    const SharedLibrary preloaded(builtins);
  }
}

// NVRTC itself would only call the option invalid.
void Nvrtc::require_known_architecture(const Strings& options) const {
  const Strings known = mapped(supported_numbers(library_), [](int number) { return Arch{number}.name(); });
  constexpr std::string_view flag = "-arch=";
  for (const std::string& option : options) {
    if (option.starts_with(flag) && std::ranges::count(known, option.substr(flag.size())) == 0) {
      throw missing("CUDA {} does not compile for {}. It knows: {}. CUDA_HOME chooses another toolkit.",
                    series_name(version_), option.substr(flag.size()), join(known, ", "));
    }
  }
}

CompileResult Nvrtc::compile(const CompileRequest& request) {
  Strings options = request.options;
  for (const std::string& root : request.include_roots) {
    options.push_back("-I" + root);
  }
  if (version_ >= 1208) {
    // A precompiled header holds this process's addresses, so each process keeps its own. It also serves only one set
    // of include roots.
    const fs::path directory =
        fs::path(request.scratch) /
        fmt::format("pch-{}-{}", getpid(), Hash().add(join(request.include_roots, "\n")).short_hex());
    fs::create_directories(directory);
    options.insert(options.end(), {"--pch", "--pch-messages=false", "--pch-dir=" + directory.string()});
  }
  if (version_ >= 1209) {
    // NVRTC's own cache would start the driver, and skip the ptxas run that reports the resources.
    options.emplace_back("--no-cache");
  }
  std::vector<const char*> arguments;
  for (const std::string& option : options) {
    arguments.push_back(option.c_str());
  }

  const auto check = [&](nvrtcResult status, std::string_view call) {
    if (status != NVRTC_SUCCESS) {
      throw missing("{} failed: {}", call, PRIMTUNE_FIND(library_, nvrtcGetErrorString)(status));
    }
  };
  nvrtcProgram program = nullptr;
  check(
      PRIMTUNE_FIND(library_, nvrtcCreateProgram)(&program, request.source.c_str(), "variant.cu", 0, nullptr, nullptr),
      "nvrtcCreateProgram");
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
      &program, PRIMTUNE_FIND(library_, nvrtcDestroyProgram));
  const nvrtcResult status =
      PRIMTUNE_FIND(library_, nvrtcCompileProgram)(program, static_cast<int>(arguments.size()), arguments.data());

  const auto read = [&](auto get_size, auto get_bytes) {
    std::size_t size = 0;
    check(get_size(program, &size), "reading NVRTC's output");
    std::string bytes(size, '\0');
    check(get_bytes(program, bytes.data()), "reading NVRTC's output");
    return bytes;
  };
  CompileResult result;
  result.log = read(PRIMTUNE_FIND(library_, nvrtcGetProgramLogSize), PRIMTUNE_FIND(library_, nvrtcGetProgramLog));
  std::erase(result.log, '\0');
  if (status == NVRTC_ERROR_COMPILATION) {
    return result;
  }
  if (status == NVRTC_ERROR_INVALID_OPTION) {
    require_known_architecture(request.options);
  }
  check(status, fmt::format("NVRTC ({})", trim(result.log)));
  result.succeeded = true;
  result.binary = read(PRIMTUNE_FIND(library_, nvrtcGetCUBINSize), PRIMTUNE_FIND(library_, nvrtcGetCUBIN));
  return result;
}

} // namespace

std::unique_ptr<Compiler> load_nvrtc(const fs::path& library) { return std::make_unique<Nvrtc>(library); }

std::vector<int> nvrtc_architectures(const fs::path& library) { return supported_numbers(SharedLibrary(library)); }

} // namespace primtune
