// `primtune flags`, and architectures that only the compiler knows.
#include "consumers/consumer.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune::testing {
namespace {

using Flags = Consumer;

TEST_F(Flags, NameTheShippedHeaders) {
  const std::string include = "-I" + fs::canonical(source_path("generated")).string();
  const Ran ran =
      run({"sh", "-c", R"sh(eval "printf '%s\n' $("$0" flags --native --arch 9.0)")sh", build_path("primtune")});
  EXPECT_THAT(split(trim(ran.out), '\n'),
              ::testing::ElementsAre("-arch=sm_90", include, HasSubstr(include), "-DPRIMTUNE_NATIVE"));
  EXPECT_EQ(ran.err, "");
  EXPECT_THAT(primtune({"flags"}).out, Not(HasSubstr("NATIVE")));
  EXPECT_THAT(primtune({"flags", "--arch", "sm_75"}).err, HasSubstr("no rows for sm_75"));
}

TEST_F(Flags, KeepTheSuffixOfAnArchitecture) {
  const std::map<std::string, std::string> flags{{"sm_90a", "-arch=sm_90a "},
                                                 {"9.0A", "-arch=sm_90a "},
                                                 {"90", "-arch=sm_90 "},
                                                 {"gfx90a", "--offload-arch=gfx90a "},
                                                 {"gfx90a:xnack+", "--offload-arch=gfx90a:xnack+"}};
  for (const auto& [typed, flag] : flags) {
    EXPECT_THAT(primtune({"flags", "--arch", typed}).out, HasSubstr(flag));
  }
}

TEST_F(Flags, PutOwnHeadersAheadOfACcclThatComesFirstFromAnyDirectory) {
  ASSERT_NO_FATAL_FAILURE(generate({made_up_results({taken_rows()[0]})}));
  fs::rename(path("generated"), path("my headers"));
  write_tree(path(), {{"first/cub/device/dispatch/dispatch_scan.cuh", "#error not the adapter\n"},
                      {"my headers/cub/device/dispatch/dispatch_scan.cuh", "the_adapter\n"},
                      {"elsewhere/app.cu", "#include <cub/device/dispatch/dispatch_scan.cuh>\n"}});
  const Ran flags = primtune({"flags", "--out", "my headers"});
  ASSERT_TRUE(exits(flags, 0));
  const Ran ran = run({"sh", "-c", R"(cd elsewhere && "$0" -E app.cu -I../first )" + flags.out, find_cuda().nvcc});
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_TRUE(ran.out.find("the_adapter") != std::string::npos);
}

TEST_F(Flags, WhatWouldQuietlyGiveStockIsRefused) {
  ASSERT_NO_FATAL_FAILURE(generate({made_up_results({taken_rows()[0]})}));
  fs::rename(path("generated"), path("a,b"));
  const std::vector<std::pair<Strings, std::string>> cases{
      {{"--out", "absent"}, "absent holds no headers"},
      {{"--out", "a,b"}, "because of its ','"},
      {{"--native", "--arch", "gfx90a"}, "no native kernels for AMD"}};
  for (const auto& [words, cause] : cases) {
    const Ran ran = primtune(Strings{"flags"} + words);
    EXPECT_TRUE(exits(ran, 2));
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_EQ(ran.out, "");
  }
}

using NewArchitecture = Consumer;

TEST_F(NewArchitecture, IsTakenFromACompilerThatKnowsIt) {
  write_tree(path(), {{"cuda/include/cuda_fp16.h", ""},
                      {"cuda/include/cuda_runtime_api.h", "#define CUDART_VERSION 19000\n"},
                      {"cuda/lib/nvrtc.c", "int nvrtcGetNumSupportedArchs(int* count) { *count = 1; return 0; }\n"
                                           "int nvrtcGetSupportedArchs(int* all) { *all = 197; return 0; }\n"}});
  ASSERT_TRUE(exits(run({"gcc", "-shared", "-fPIC", "cuda/lib/nvrtc.c", "-o", "cuda/lib/libnvrtc.so.19"}), 0));
  const auto dry_run = [&](const std::string& home, const std::string& arch) {
    return run(
        {"env", "CUDA_HOME=" + home, build_path("primtune"), "--dry-run", "--only", "rle.i8.i32", "--arch", arch});
  };
  EXPECT_TRUE(exits(dry_run("cuda", "sm_197"), 0));
  const Ran slip = dry_run("cuda", "sm_196");
  EXPECT_TRUE(exits(slip, 2));
  EXPECT_THAT(slip.err, HasSubstr("'sm_196'; did you mean sm_197?"));
  // A cluster's login node may have no compiler to ask.
  EXPECT_TRUE(exits(dry_run("absent", "sm_196"), 0));
}

TEST_F(NewArchitecture, ItsResultsBecomeHeadersWhereNoCompilerKnowsIt) {
  ASSERT_NO_FATAL_FAILURE(generate({made_up_results({taken_rows()[0]}, {197})}));
  EXPECT_THAT(read_file(path("generated/primtune/architectures.cuh")), HasSubstr("PRIMTUNE_TARGETS(1970)"));
  EXPECT_TRUE(exits(primtune({"generate", "--results", "results.json", "--check"}), 0));
}

} // namespace
} // namespace primtune::testing
