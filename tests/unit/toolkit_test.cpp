// Finding CUDA, among made-up installations.
#include "platforms/cuda/toolkit.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

namespace primtune::testing {
namespace {

class FindingCuda : public Sandbox {
protected:
  void SetUp() override {
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "PATH", "PRIMTUNE_WHEELS"}) {
      before_[name] = environment_variable(name);
      unsetenv(name);
    }
    set("PATH", path("nothing"));
    set("PRIMTUNE_WHEELS", path("user/nvidia").string() + ":" + path("system/nvidia").string());
  }

  void TearDown() override {
    for (const auto& [name, value] : before_) {
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }
  }

  static void set(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

  void add_nvrtc(const fs::path& prefix, int major) const {
    write_file(path(prefix) / fmt::format("lib/libnvrtc.so.{}", major), "");
  }

  void add_runtime(const fs::path& prefix, int version) const {
    write_tree(path(prefix) / "include",
               {{"cuda_fp16.h", ""}, {"cuda_runtime_api.h", fmt::format("#define CUDART_VERSION {}\n", version)}});
  }

  void add_cccl(const fs::path& include) const {
    write_file(path(include) / "cub/version.cuh", "#define CUB_VERSION 300001\n");
  }

  void add_nvcc(const fs::path& prefix) const {
    write_file(path(prefix) / "bin/nvcc", "#!/bin/sh\necho V13.0.88\n");
    fs::permissions(path(prefix) / "bin/nvcc", fs::perms::owner_all);
  }

  // As PyTorch brings them.
  void add_wheels_13() const {
    add_nvrtc("system/nvidia/cu13", 13);
    add_runtime("system/nvidia/cu13", 13000);
  }

  void add_wheels_12() const {
    add_nvrtc("user/nvidia/cuda_nvrtc", 12);
    add_runtime("user/nvidia/cuda_runtime", 12090);
    add_cccl("user/nvidia/cuda_cccl/include");
  }

  [[nodiscard]] CudaInstallation found() const { return find_cuda(path("default")); }

private:
  std::map<std::string, std::optional<std::string>> before_;
};

TEST_F(FindingCuda, WheelsAreTakenOnlyWhereNoToolkitHasHeaders) {
  EXPECT_THAT(error_of([&] { return found(); }, ExitStatus::missing_environment), HasSubstr("pip install"));
  add_wheels_13();
  EXPECT_EQ(found().nvrtc, path("system/nvidia/cu13/lib/libnvrtc.so.13"));
  add_nvrtc("default", 13);
  EXPECT_EQ(found().found_by, "NVIDIA's wheels");
  add_runtime("default", 13000);
  EXPECT_EQ(found().root, path("default"));
  set("CUDA_HOME", path("system/nvidia"));
  EXPECT_EQ(found().include, path("system/nvidia/cu13/include"));
}

TEST_F(FindingCuda, TheNewestWheelsThatCanCompileAreTakenAndNeverMixed) {
  add_wheels_12();
  add_nvrtc("system/nvidia/cu13", 13);
  EXPECT_EQ(found().nvrtc, path("user/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"));
  EXPECT_EQ(installed_cccl(found()).include, path("user/nvidia/cuda_cccl/include"));
  add_runtime("system/nvidia/cu13", 13000);
  EXPECT_EQ(found().version_name(), "13.0");
  EXPECT_THAT(error_of([&] { installed_cccl(found()); }, ExitStatus::missing_environment),
              HasSubstr("pip install 'cuda-toolkit[cccl]==13.0.*'"));
}

TEST_F(FindingCuda, WheelsMayLieInSeveralFoldersButNvccMustBeBesideTheHeaders) {
  add_wheels_13();
  add_cccl("user/nvidia/cu13/include/cccl");
  add_nvcc("user/nvidia/cu13");
  EXPECT_EQ(installed_cccl(found()).include, path("user/nvidia/cu13/include/cccl"));
  EXPECT_EQ(found().nvcc, "");
  add_nvcc("system/nvidia/cu13");
  EXPECT_EQ(found().version_name(), "13.0.88");
}

TEST_F(FindingCuda, CuptiComesFromTheWheelsIfTheToolkitLacksIt) {
  add_nvrtc("toolkit", 13);
  add_runtime("toolkit", 13000);
  set("CUDA_HOME", path("toolkit"));
  EXPECT_EQ(find_cupti(), "");
  write_file(path("user/nvidia/cuda_cupti/lib/libcupti.so.12"), "");
  EXPECT_EQ(find_cupti(), path("user/nvidia/cuda_cupti/lib"));
  write_file(path("toolkit/extras/CUPTI/lib64/libcupti.so.13"), "");
  EXPECT_EQ(find_cupti(), path("toolkit/extras/CUPTI/lib64"));
}

} // namespace
} // namespace primtune::testing
