#include "amd/rocm.hpp"

namespace primtune::testing {
namespace {

class Environment : public Sandbox {
protected:
  static Strings compile_one(const std::string& arch) {
    return {"compile", "--arch", arch, "--only", "rbk.f16.bf16.max", "--limit", "1", "--cache", "cache"};
  }

  void expect_refusal(const Strings& command, int status, const std::string& message) const {
    const Ran ran = run(command);
    EXPECT_TRUE(exits(ran, status));
    EXPECT_THAT(ran.err, HasSubstr(message));
  }

  const Strings program_{build_path("primtune")};
};

TEST_F(Environment, ATargetThatHiprtcDoesNotKnowIsRefusedWithThoseThatItDoes) {
  expect_refusal(program_ + compile_one("gfx999"), 2, "gfx908, gfx909, gfx90a");
  expect_refusal(program_ + Strings{"--arch", "gfx999"}, 2, "gfx908, gfx909, gfx90a");
  expect_refusal(program_ + compile_one("gfx1999"), 2, "hiprtc does not know gfx1999");
  expect_refusal(program_ + Strings{"--dry-run", "--arch", "gfx999"}, 2, "hiprtc does not know gfx999");
  expect_refusal(program_ + compile_one("gfx90x"), 2, "like gfx90a");
  expect_refusal(program_ + compile_one("MI300X"), 2, "did you mean gfx942?");
}

TEST_F(Environment, WhatIsMissingIsNamedWithItsRemedy) {
  expect_refusal(Strings{"env", "ROCM_PATH=" + path().string()} + program_ + compile_one("gfx90a"), 3, "Install ROCm");
  expect_refusal(Strings{"env", "HIP_VISIBLE_DEVICES=-1"} + program_ + Strings{"--arch", "gfx90a"}, 3,
                 "no AMD GPU was found");
  expect_refusal(program_ + Strings{"list", "--arch", "gfx90a", "--rocprim", "nowhere"}, 2, "--rocprim nowhere");
  for (const char* name : {"ntr.i32.i32", "ntr", "ntr.*"}) {
    expect_refusal(program_ + Strings{"list", "--arch", "gfx90a", "--only", name}, 2, "has only scan, rle, rbk");
  }
  expect_refusal(program_ + Strings{"list", "--arch", "gfx90a", "--set", "delay=none"}, 2, "unknown axis 'delay'");
}

TEST_F(Environment, AnUnknownGenerationIsRefusedByName) {
  for (const std::string version : {"4.0.0", "4.1.0", "4.3.0", "2.13.1", "2.10.9"}) {
    write_tree(path("checkout"), {{"CMakeLists.txt", "set(VERSION_STRING \"" + version + "\")\n"},
                                  {"rocprim/include/rocprim/device/device_scan.hpp", ""}});
    expect_refusal(program_ + Strings{"list", "--arch", "gfx90a", "--rocprim", "checkout"}, 3,
                   "holds rocPRIM " + version);
  }
  write_file(path("checkout/rocprim/include/rocprim/device/device_reduce_by_key.hpp"), "fill_unique_counts_kernel");
  expect_refusal(program_ + Strings{"list", "--arch", "gfx90a", "--rocprim", "checkout"}, 3, "as in ROCm 5.1");
}

TEST_F(Environment, ARocprimThatIsOlderThanTheTargetIsNamed) {
  write_tree(path("checkout"), {{"CMakeLists.txt", "set(VERSION_STRING \"3.0.0\")\n"},
                                {"rocprim/include/rocprim/device/device_scan.hpp", ""},
                                {"rocprim/include/rocprim/config.hpp", "#if __gfx1030__\n#endif\n"}});
  expect_refusal(program_ + compile_one("gfx1032") + Strings{"--rocprim", "checkout"}, 3, "is older than gfx1032");
}

TEST_F(Environment, ATargetThatRocprim4HasNoLayoutForIsRefused) {
  write_tree(path("checkout"), {{"CMakeLists.txt", "set(VERSION_STRING \"4.2.0\")\n"},
                                {"rocprim/include/rocprim/device/device_scan.hpp", ""},
                                {"rocprim/include/rocprim/config.hpp", "#if __gfx90a__\n#endif\n"}});
  expect_refusal(program_ + compile_one("gfx909") + Strings{"--rocprim", "checkout"}, 3, "does not support gfx909");
}

TEST_F(Environment, EitherPlatformWorksWithoutTheOther) {
  const Strings amd_only{"env", "CUDA_HOME=" + path().string(), build_path("tests/primtune_without_cuda")};
  EXPECT_TRUE(exits(run(amd_only + compile_one("gfx1030")), 0));
  expect_refusal(amd_only + Strings{"--arch", "sm_90"}, 3, "built without CUDA");
  expect_refusal(Strings{build_path("tests/primtune_without_rocm")} + compile_one("gfx90a"), 3, "built without ROCm");

  ASSERT_TRUE(exits(run({"cmake", "-S", source_path(""), "-B", "plain", "-DPRIMTUNE_BUILD_TESTS=OFF",
                         "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"}),
                    0));
  const std::string commands = read_file(path("plain/compile_commands.json"));
  EXPECT_THAT(read_file(path("plain/tuner/CMakeFiles/primtune_core.dir/Unity/unity_plug_ins_cxx.cxx")),
              HasSubstr("cuda/absent.cpp"));
  EXPECT_THAT(commands, HasSubstr("unity_rocm"));
  EXPECT_THAT(commands, Not(HasSubstr("cuda")));
}

TEST_F(Environment, TheHiprtcOfRocm6CompilesForGfx942) {
  const fs::path rocm = build_path("rocm-6.3");
  if (!fs::exists(rocm / "lib/libhiprtc.so.6")) {
    GTEST_SKIP() << "scripts/test installs it only where there is micromamba";
  }
  for (const std::string& directory : rocprim_directories()) {
    const Ran ran = run(Strings{"env", "ROCM_PATH=" + rocm.string()} + program_ + compile_one("gfx942:sramecc+") +
                        (directory.empty() ? Strings{} : Strings{"--rocprim", directory}));
    EXPECT_TRUE(exits(ran, 0)) << directory;
    EXPECT_EQ(occurrences(ran.out, "compiled"), 2);
  }
}

} // namespace
} // namespace primtune::testing
