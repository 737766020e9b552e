// Which kernels run where a call must repeat, and which calls are refused.
#include "consumers/consumer.hpp"

namespace primtune::testing {
namespace {

using Launched = std::map<std::string, std::string>;

std::vector<MadeUpRow> rows_to_repeat() {
  constexpr int many = 1 << 20;
  const std::string policy = "160 2 direct default raking none 0 10 direct";
  MadeUpRow no_native = made_up_classes("scan.f32.sum", "exclusive.offset32", many, false);
  no_native.values = "stock" + no_native.values.substr(no_native.values.rfind(';'));
  return {made_up_classes("scan.f32.sum", "inclusive.offset32", many, false),
          made_up_classes("scan.f32.sum", "inclusive.offset64", many, false),
          no_native,
          made_up_classes("scan.i32.sum", "inclusive.offset32", many, false),
          {"scan.f64.sum", "inclusive.offset32", policy},
          made_up_class_row("scan.any32.any"),
          made_up_class_row("scan.any64.any"),
          made_up_classes("rbk.i32.f32.sum", "offset32", many, true),
          made_up_classes("rbk.i32.f32.sum", "offset64", many, true),
          made_up_classes("sbk.i32.f32.sum", "inclusive.offset32", many, false),
          made_up_classes("sbk.i32.f32.sum", "inclusive.offset64", many, false)};
}

class RepeatableBuild : public Consumer {
protected:
  void SetUp() override { generate(on_every_cccl(rows_to_repeat())); }

  [[nodiscard]] static Strings flags(const std::string& cccl = "3.0", const std::string& macro = "REPEATABLE") {
    return Strings{"-std=c++17", "-DPRIMTUNE_" + macro, "-Igenerated"} + quickly_with(build_path("cccl") / cccl);
  }

  [[nodiscard]] Ran build(const std::string& program, const Strings& more) const {
    return nvcc("repeatable/" + program, Strings{"-arch=compute_90"} + more + on_logging_runtime());
  }

  // Each call's last kernel. The made-up exact rows have 64 threads, and those of classes 32 or 96.
  [[nodiscard]] Launched launched(const std::string& arch = "90") const {
    const auto word = [](const LoggedLaunch& launch) -> std::string {
      if (occurrences(launch.kernel, "run_tiles") != 0) {
        return "native " + launch.threads;
      }
      if (occurrences(launch.kernel, "3rowILi900E") != 0) {
        return "policy";
      }
      // Two arguments of CUB's kernel say that it is not forced to be inclusive, and that it is stable.
      return occurrences(launch.kernel, "Lb0ELb1E") != 0 ? "stable" : "stock";
    };
    Launched last;
    for (const auto& [name, call] : logged_calls(arch)) {
      last[name] = call.launches.empty() ? "none" : word(call.launches.back());
    }
    return last;
  }

  [[nodiscard]] static Launched with_the_guarantee() {
    return {{"one item", "stock"},
            {"in its native class", "native 64"},
            {"in stock's class", "native 64"},
            {"in a policy's class", "native 64"},
            {"in a narrow context", "native 64"},
            {"huge in a graph", "native 64"},
            {"a plain row", "native 96"},
            {"integers in stock's class", "stock"},
            {"classes without a native kernel", "native 96"},
            {"a user's operator on integers", "native 32"},
            {"Thrust's scan", "native 64"},
            {"reduce by key below its native class", "native 64"},
            {"Thrust's reduce by key", "native 64"},
            {"scan by key in stock's class", "native 64"},
            {"Thrust's scan by key", "native 64"},
            {"too little storage", "none"}};
  }

  // What the compiler says of a small program.
  [[nodiscard]] std::string refusal_of(const Strings& more) const {
    const Ran ran = nvcc("repeatable/one_of_two.cu", Strings{"-ptx", "-DENTRY=entry"} + more);
    EXPECT_TRUE(exits(ran, 1));
    return ran.err;
  }
};

class Repeatable : public RepeatableBuild, public ::testing::WithParamInterface<std::string> {};

TEST_P(Repeatable, EveryFoldThatIsNotExactRunsANativeKernelAtEverySize) {
  ASSERT_TRUE(exits(build("calls.cu", flags(GetParam())), 0));
  EXPECT_EQ(launched(), with_the_guarantee());
}

TEST_P(Repeatable, ACallThatNoNativeKernelServesFailsToCompileAndSaysWhy) {
  const Ran ran = nvcc("repeatable/refused.cu", Strings{"-arch=compute_90", "-ptx"} + flags(GetParam()));
  EXPECT_TRUE(exits(ran, 1));
  const auto count = [&](const std::string& reason) {
    return std::ranges::count_if(split(ran.err, '\n'), [&](const std::string& line) {
      return occurrences(line, ": error") != 0 && occurrences(line, reason) != 0;
    });
  };
  EXPECT_EQ(count("has a policy hub or selector of its own"), 4);
  EXPECT_EQ(count("Use an accumulator of up to 32 bytes"), 2);
  EXPECT_EQ(count("These headers have: sm_90. Tune the call's class"), 3);
  EXPECT_EQ(count(""), 9) << ran.err;
}

INSTANTIATE_TEST_SUITE_P(Cccl, Repeatable, ::testing::ValuesIn(cccl_versions()), version_test_name);

using StableScans = RepeatableBuild;

TEST_F(StableScans, TakeOnlyNativeKernelsOrElseCubsStableOne) {
  std::vector<MadeUpRow> rows = rows_to_repeat();
  std::erase_if(rows, [](const MadeUpRow& row) { return row.workload == "native_scan.any64.any"; });
  generate(on_every_cccl(rows));
  ASSERT_TRUE(exits(build("stable.cu", flags("3.5", "NATIVE")), 0));
  EXPECT_EQ(launched(), (Launched{{"in stock's class", "native 64"},
                                  {"in a policy's class", "native 64"},
                                  {"a plain row", "stable"},
                                  {"too little storage", "stable"},
                                  {"a future behind a const pointer", "native 96"},
                                  {"not asking", "stock"}}));
}

TEST_F(RepeatableBuild, ABuildWithoutRowsIsRefused) {
  EXPECT_THAT(refusal_of(flags() + Strings{"-arch=compute_80"}), HasSubstr("Build for an architecture that was"));
  EXPECT_THAT(refusal_of(flags() + Strings{"-arch=compute_90", "-DPRIMTUNE_DISABLE"}), HasSubstr("remove one of"));
  generate({made_up_results(rows_to_repeat())});
  EXPECT_THAT(refusal_of(flags("3.5") + Strings{"-arch=compute_90"}),
              HasSubstr("takes no rows. primtune: rows were not confirmed on this CCCL"));
}

TEST_F(RepeatableBuild, AFatBinaryNeedsRowsForEachArchitecture) {
  const Strings fat{"-gencode=arch=compute_80,code=compute_80", "-gencode=arch=compute_90,code=compute_90"};
  const Strings all = flags() + fat + on_logging_runtime();
  EXPECT_THAT(nvcc("repeatable/calls.cu", all).err, HasSubstr("no row has one on every architecture of the build"));

  generate({made_up_results(rows_to_repeat()),
            made_up_results({made_up_class_row("scan.any32.any"), made_up_class_row("scan.any64.any"),
                             made_up_class_row("rbk.any32.any32.any"), made_up_class_row("sbk.any32.any32.any")},
                            {80})});
  ASSERT_TRUE(exits(nvcc("repeatable/calls.cu", all), 0));
  EXPECT_EQ(launched(), with_the_guarantee());
  EXPECT_EQ(launched("80").at("in stock's class"), "native 96");
}

TEST_F(RepeatableBuild, ATrialBuildWithRelocatableCodeKeepsTheGuarantee) {
  const fs::path architectures = path("generated/primtune/architectures.cuh");
  write_file(architectures, read_file(architectures) + "#define PRIMTUNE_TRIAL \"stamp\"\n");
  const Strings trial = flags() + Strings{"-arch=compute_90"};
  EXPECT_TRUE(exits(nvcc("repeatable/calls.cu", trial + Strings{"-rdc=true", "-c"}), 0));
  ASSERT_TRUE(exits(nvcc("repeatable/calls.cu", trial + on_logging_runtime()), 0));
  EXPECT_EQ(launched(), with_the_guarantee());
}

TEST_F(RepeatableBuild, OwnRowsComeFirstAndTheEnvironmentCannotTurnThemToStock) {
  ASSERT_TRUE(exits(run({"sed", "-i", "s/HAS_OWN_ROWS 0/HAS_OWN_ROWS 1/", "generated/primtune/architectures.cuh"}), 0));
  ASSERT_TRUE(exits(build("own_rows.cu", flags()), 0));
  EXPECT_EQ(launched(), (Launched{{"its own", "native 128"}, {"its own has none", "native 32"}}));
  const Ran turned = run({"env", "ARCHITECTURE=90", "PRIMTUNE_OWN_ROWS=stock", "./out"});
  EXPECT_EQ(occurrences(turned.out, "\nlaunch "), 2);
  EXPECT_EQ(occurrences(turned.out, "run_tiles"), 2);
}

TEST_F(RepeatableBuild, UnitsWithAndWithoutTheMacroKeepTheirOwnKernels) {
  // Unoptimised, so that each call goes through whichever copy of a function the linker keeps, which is the first.
  const Strings other{"-arch=compute_90", "-O0", "-c", "-DENTRY=without_the_macro"};
  ASSERT_TRUE(exits(nvcc("repeatable/one_of_two.cu", flags("3.0", "NATIVE") + other, "other.o"), 0));
  ASSERT_TRUE(exits(
      nvcc("repeatable/one_of_two.cu", flags() + Strings{"-arch=compute_90", "-O0", "-c", "-DENTRY=with"}, "own.o"),
      0));
  ASSERT_TRUE(exits(nvcc("logging_runtime.cpp", {"-arch=compute_90", "-cudart=none", "other.o", "own.o"}), 0));
  EXPECT_EQ(launched(), (Launched{{"with CUB", "native 64"},
                                  {"with Thrust", "native 64"},
                                  {"without CUB", "stock"},
                                  {"without Thrust", "stock"}}));
}

TEST_F(RepeatableBuild, VerifyExpectsOnlyTheNativeKernelsOfFoldsThatAreNotExact) {
  const Ran ran = primtune(Strings{"verify", "--no-gpu", "--jobs", "1", "--only", "*scan.?32.sum", "--only",
                                   "scan.f64.sum", "--", "-arch=compute_90"} +
                           flags());
  EXPECT_TRUE(exits(ran, 0));
  // The plain row and the classes without a native kernel are not taken.
  EXPECT_THAT(ran.err, HasSubstr("3 of 3 rows passed"));
}

} // namespace
} // namespace primtune::testing
