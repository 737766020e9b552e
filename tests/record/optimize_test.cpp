// `primtune optimize` on the made-up GPU, with real builds by nvcc.
#include "platforms/cuda/toolkit.hpp"
#include "record/scripts.hpp"
#include "record/with_made_up_cupti.hpp"

namespace primtune::testing {
namespace {

class Optimize : public WithMadeUpCupti {
protected:
  // Writes build.sh, which counts its runs and keeps what it has compiled before.
  void write_build(const Strings& flags, const fs::path& source = source_path("tests/record/programs/hot_calls.cu")) {
    const Strings nvcc = Strings{find_toolkit({}).nvcc,
                                 "-arch=sm_90",
                                 "--no-compress",
                                 "--extended-lambda",
                                 "-cudart=none",
                                 "-Werror=all-warnings",
                                 "-Xcompiler=-fno-rtti,-Wall,-Wextra,-Werror",
                                 "-Igenerated",
                                 source,
                                 "-L" + build_path("tests", Programs::plain).string(),
                                 "-lmade_up_runtime",
                                 "-Xlinker=-rpath=" + build_path("tests", Programs::plain).string()} +
                         flags;
    write_file(path("build.sh"), fmt::format("set -e\necho >>builds\n"
                                             "kept=app-$(cat build.sh generated/primtune/*.cuh | grep -v ^// | cksum | "
                                             "tr -d ' ')\n[ -e $kept ] || {} -o $kept\ncp $kept app\n",
                                             join(mapped(nvcc, shell_word), " ")));
  }

  Ran optimize_app(const std::string& limit, const Strings& variables = {}, const std::string& fake = "{}") {
    fs::remove(path("builds"));
    return run(command(
        {"optimize", "--build", "sh build.sh", "--limit", limit, "--runs", "4", "--time-limit", "1", "--", "./app"},
        variables, fake));
  }

  [[nodiscard]] std::size_t builds() const { return read_file(path("builds")).size(); }
  [[nodiscard]] json shown() const { return json::parse(primtune({"show", "--json"}).out); }

  [[nodiscard]] std::size_t tuned_writes(const std::string& setting = "on") const {
    return occurrences(run({"env", "PRIMTUNE_OWN_ROWS=" + setting, "./app"}).out, "writes tuned");
  }

  void expect_skipped_trials_to_decide_nothing() {
    for (const auto& [variable, reason] : {std::pair("MADE_UP_MEMORY=100000", "too little free memory"),
                                           {"MADE_UP_CAPTURE=1", "it is made in a stream capture"}}) {
      const Ran ran = optimize_app("6", {variable});
      ASSERT_TRUE(exits(ran, 0));
      EXPECT_THAT(ran.out, HasSubstr("none: it was not tried: "));
      EXPECT_THAT(ran.out, HasSubstr(reason));
      EXPECT_THAT(ran.out, ::testing::EndsWith("The program gains nothing.\n"));
    }
    EXPECT_THAT(shown().at("decisions"), ::testing::IsEmpty());
  }

  void expect_an_interrupted_run_to_resume() {
    const FileTree before = tree("generated");
    const Ran stopped = optimize_app("6", {"MADE_UP_FAULTS=wck"});
    ASSERT_TRUE(exits(stopped, 130));
    EXPECT_THAT(stopped.err, HasSubstr("with 6 candidate(s)"));
    EXPECT_THAT(stopped.err, HasSubstr("is dropped: wrong output: element 0 of output 1 is not stock's"));
    EXPECT_THAT(stopped.err, HasSubstr("is dropped: crash"));
    EXPECT_EQ(tree("generated"), before);

    const Ran ran = optimize_app("6", {"MADE_UP_FAULTS=wch"});
    ASSERT_TRUE(exits(ran, 0));
    EXPECT_THAT(ran.err, HasSubstr("with 4 candidate(s)"));
    EXPECT_THAT(ran.err, HasSubstr("is dropped: timeout"));
    EXPECT_EQ(builds(), 3);
    // Each call writes its output once, but for the one in which a candidate hung.
    EXPECT_EQ(occurrences(ran.out, "writes ") + 1,
              occurrences(ran.out, "scaled\n") + occurrences(ran.out, "squared\n") + occurrences(ran.out, "cold\n"));
    // Only the four confirming runs with the row write through a tuned kernel.
    EXPECT_EQ(occurrences(ran.out, "writes tuned"), 4 * 20);
    EXPECT_THAT(ran.out, ::testing::ContainsRegex("cub::DeviceScan of i32, sum in scans#1 +scan.any32.any@"));
    EXPECT_THAT(ran.out, ::testing::ContainsRegex("All GPU time: [0-9]+ us .* rows: 1\\.[1-9][0-9]x\\.\n$"));
  }

  void expect_the_row_to_be_like_any_other() {
    const json decisions = shown().at("decisions");
    ASSERT_EQ(decisions.size(), 1);
    const json& cell = decisions[0].at("comparison").at("cells").at(0);
    EXPECT_EQ(cell.at("items"), 1 << 20);
    EXPECT_NEAR(cell.at("weight").get<double>(), 20 * cell.at("stock_ns").get<double>() / 1000, 0.5);
    const std::string detail = primtune({"show", decisions[0].at("workload")}).out;
    EXPECT_THAT(detail, HasSubstr("3 measured, 1 wrong output, 1 crash, 1 timeout"));
    EXPECT_THAT(primtune({"report"}).out,
                ::testing::ContainsRegex("scans#1</a>.*\n.*>1048576</td><td class=\"number\">20<"));
    ASSERT_TRUE(exits(primtune({"export", "-o", "own.json"}), 0));
    ASSERT_TRUE(exits(primtune({"export", "--summaries", "-o", "small.json"}), 0));
    for (const char* results : {"own.json", "small.json"}) {
      EXPECT_TRUE(exits(primtune({"generate", "--results", results, "--check"}), 0));
    }
    EXPECT_THAT(primtune({"--confirm-only", "--dry-run"}).err, HasSubstr("is a program's own row, and is left out"));
  }

  void expect_cmake_to_apply_it() {
    write_file(path("project/CMakeLists.txt"),
               fmt::format("cmake_minimum_required(VERSION 3.22)\nproject(app CXX)\nadd_subdirectory(\"{}\" primtune)\n"
                           "add_library(app OBJECT app.cpp)\nprimtune_add_tunings(app RESULTS ../primtune.db)\n",
                           source_path("").string()));
    write_file(path("project/app.cpp"), "");
    ASSERT_TRUE(exits(run({"cmake", "-S", "project", "-B", "project/build",
                           "-DPRIMTUNE_EXECUTABLE=" + build_path("primtune", Programs::plain).string()}),
                      0));
    ASSERT_TRUE(exits(run({"cmake", "--build", "project/build", "--target", "app_primtune_tunings"}), 0));
    EXPECT_TRUE(tree("project/build/primtune_tunings/app") == tree("generated"));
  }

  void expect_another_card_to_confirm_it() {
    const Ran again = optimize_app("6");
    ASSERT_TRUE(exits(again, 0));
    EXPECT_THAT(again.err, Not(HasSubstr("candidate")));
    EXPECT_THAT(again.out, HasSubstr("All GPU time: "));
    const Ran other = optimize_app("6", {}, R"({"card": "Another GPU"})");
    ASSERT_TRUE(exits(other, 0));
    EXPECT_THAT(other.err, Not(HasSubstr("candidate")));
    EXPECT_THAT(read_file(path("generated/primtune/tuning_own.cuh")),
                ::testing::ContainsRegex("Another GPU: 1.*Made-up GPU: 1"));
  }

  void expect_the_row_to_stay_with_its_call() {
    const auto notes = [&] {
      return primtune({"inspect", "--db", "primtune.db", "app"}).err +
             run(command({"record", "--db", "primtune.db", "--", "./app"})).err;
    };
    write_file(path("moved.cu"),
               "int unrelated() { return 1; }\n" + read_file(source_path("tests/record/programs/hot_calls.cu")));
    for (const auto& [flag, note] : {std::pair("-DFACTOR=3", "is unchanged"), {"-DFACTOR=7", "has changed"}}) {
      write_build({flag, "-I", source_path("tests/record/programs")}, "moved.cu");
      ASSERT_TRUE(exits(run({"sh", "build.sh"}), 0));
      EXPECT_EQ(tuned_writes(), 20);
      EXPECT_EQ(occurrences(notes(), std::string("in scans#1) for sm_90: its call ") + note), 2) << notes();
    }
    EXPECT_THAT(primtune({"inspect", "--db", "primtune.db", "/bin/true"}).err, HasSubstr("its call is gone"));
  }

  void expect_rows_for_every_operation(const Strings& flags) {
    write_build(quickly() + flags + Strings{"-DEVERY_OPERATION", "-DPRIMTUNE_NATIVE"});
    const Ran ran = optimize_app("2");
    ASSERT_TRUE(exits(ran, 0));
    EXPECT_LE(builds(), 4);
    EXPECT_THAT(ran.out, Not(HasSubstr("failed")));
    EXPECT_THAT(ran.err, Not(HasSubstr("dropped")));
    EXPECT_THAT(classes_decided(),
                ::testing::UnorderedElementsAre("native_scan.any32.any", "native_rbk.any32.any128.any",
                                                "native_rbk.any32.any32.any", "native_rle.any32.any32",
                                                "native_ntr.any32.any32"))
        << ran.out;
    EXPECT_THAT(ran.out, ::testing::ContainsRegex("in runs#1 +native_rbk[^\n]*x +stock; from 2\\^19 native"));
    EXPECT_GT(tuned_writes(), 0);
    EXPECT_EQ(tuned_writes("stock"), 0);
  }

  // Returns the table. The runs without the rows must launch on the program's outputs just what stock does.
  std::string optimize_selections_and_segments(const Strings& flags, const std::string& limit) {
    write_build(quickly() + flags, source_path("tests/record/programs/selections_and_segments.cu"));
    const Ran ran = optimize_app(limit);
    EXPECT_TRUE(exits(ran, 0));
    const std::string stock = run({"env", "PRIMTUNE_OWN_ROWS=stock", "./app"}).out;
    EXPECT_THAT(stock, ::testing::AllOf(HasSubstr("ends in half 1"), Not(HasSubstr("tuned"))));
    EXPECT_TRUE(ran.out.starts_with(stock + stock + stock)) << ran.out;
    EXPECT_THAT(ran.out, Not(::testing::AnyOf(HasSubstr("failed"), HasSubstr("ends in half 0"))));
    EXPECT_EQ(occurrences(ran.err, "dropped"), occurrences(ran.err, "it leaves such a call to stock")) << ran.err;
    return ran.out.substr(std::min(ran.out.rfind("\ncall "), ran.out.size()));
  }

  [[nodiscard]] Strings classes_decided() const {
    return mapped(shown().at("decisions"),
                  [](const json& each) { return split(each.at("workload").get<std::string>(), '@')[0]; });
  }
};

// One test, since its steps share their builds.
TEST_F(Optimize, GivesTheHotCallARowOfItsOwn) {
  write_build({});
  ASSERT_NO_FATAL_FAILURE(expect_skipped_trials_to_decide_nothing());
  ASSERT_NO_FATAL_FAILURE(expect_an_interrupted_run_to_resume());
  // The other lambda has the same key, and keeps stock.
  EXPECT_THAT(run({"./app"}).out, HasSubstr("writes tuned\nsquared\nwrites stock\ncold\nwrites stock\n"));
  EXPECT_EQ(tuned_writes(), 20);
  EXPECT_EQ(tuned_writes("off"), 0);
  EXPECT_THAT(read_file(path("generated/primtune/architectures.cuh")), Not(HasSubstr("PRIMTUNE_TRIAL")));
  // The cold call compiles no other kernel.
  EXPECT_THAT(primtune({"inspect", "app"}).err, HasSubstr("Of 3 call(s) that primtune knows, 2 took a row"));
  expect_the_row_to_be_like_any_other();
  expect_cmake_to_apply_it();
  expect_another_card_to_confirm_it();
  expect_the_row_to_stay_with_its_call();
}

TEST_F(Optimize, TriesPoliciesAndNativeKernelsOnEveryOperation) {
  // The scan has a class row already, with a small tile.
  generate({made_up_results({made_up_class_row("scan.any32.any")})});
  ASSERT_NO_FATAL_FAILURE(expect_rows_for_every_operation({}));
  EXPECT_THAT(shown().dump(), HasSubstr("x the row that it took before"));
  EXPECT_EQ(tuned_writes("off"), 2 * 20); // a native call has two launches
}

TEST_F(Optimize, ACallWhoseStorageAnotherHasSizedGetsARowThatFitsIt) {
  write_build(quickly() + Strings{"-DBORROWED_STORAGE", "-DPRIMTUNE_NATIVE"});
  const Ran ran = optimize_app("2");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("does not ask this call for the size of its temporary storage"));
  EXPECT_THAT(ran.err, ::testing::ContainsRegex("native [^\n]* is dropped: pruned: it needs [0-9]+ bytes"));
  EXPECT_EQ(tuned_writes(), 20);
}

TEST_F(Optimize, TriesASelectionAndSegmentedCallsWithoutTouchingTheirOutputs) {
  const std::string table = optimize_selections_and_segments({"-DPRIMTUNE_NATIVE"}, "1");
  EXPECT_THAT(classes_decided(), ::testing::UnorderedElementsAre("native_select.any32", "native_segreduce.any32.any",
                                                                 "native_segsort.any16.any32"));
  EXPECT_THAT(table, ::testing::ContainsRegex("native_segreduce[^\n]*x +stock; from 2\\^13 segments native"));
  EXPECT_THAT(table, ::testing::ContainsRegex("native_segsort[^\n]*x +stock; from 2\\^11 segments native"));
  EXPECT_THAT(run({"./app"}).out,
              ::testing::AllOf(HasSubstr("peaks\nwrites tuned"), HasSubstr("halves\nwrites tuned")));
  // With as many items and few segments, the sort is below its row.
  EXPECT_THAT(run({"./app", "few"}).out, HasSubstr("halves\nwrites stock"));
}

class OptimizedOnEachCccl : public Optimize, public ::testing::WithParamInterface<std::string> {};

TEST_P(OptimizedOnEachCccl, EveryOperation) {
  expect_rows_for_every_operation({"-I", build_path("cccl", Programs::plain) / GetParam()});
}

TEST_P(OptimizedOnEachCccl, AScanByKey) {
  write_build(quickly() +
              Strings{"-I", build_path("cccl", Programs::plain) / GetParam(), "-DBY_KEY", "-DPRIMTUNE_NATIVE"});
  const Ran ran = optimize_app("2");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, Not(HasSubstr("failed")));
  EXPECT_THAT(ran.err, Not(HasSubstr("dropped")));
  EXPECT_THAT(ran.out, HasSubstr("native_sbk.any16.any64.any@"));
  EXPECT_THAT(run({"./app"}).out, HasSubstr("totals by key\nwrites tuned"));
  EXPECT_EQ(tuned_writes("stock"), 0);
}

TEST_P(OptimizedOnEachCccl, EverySelectionAndSegmentedCall) {
  const std::string table = optimize_selections_and_segments(
      {"-I", build_path("cccl", Programs::plain) / GetParam(), "-DEVERY_CALL", "-DPRIMTUNE_NATIVE"}, "2");
  EXPECT_THAT(classes_decided(), ::testing::UnorderedElementsAre(
                                     "native_select.any32", "native_flagged.any8.any16", "native_flagged.any32.any64",
                                     "native_unique.any64", "native_ubk.any64.any32", "native_segreduce.any32.any",
                                     "native_segsort.any16.any32", "native_segsort.any32.any64"))
      << table;
  EXPECT_THAT(table, Not(::testing::AnyOf(HasSubstr("not confirmed"), HasSubstr("not tried"))));
}

INSTANTIATE_TEST_SUITE_P(Cccl, OptimizedOnEachCccl, ::testing::Values("2.8", "3.2", "3.4", "3.5"), version_test_name);

// Such a program cannot be linked to the made-up runtime, so only its objects are built.
using OptimizedBuilds = Optimize;
TEST_F(OptimizedBuilds, TrialsAndRowsCompileAsRelocatableCodeForTwoArchitectures) {
  write_build(quickly() + Strings{"-DPRIMTUNE_NATIVE"});
  const std::string build = read_file(path("build.sh"));
  write_file(path("build.sh"), build + shell_word(find_toolkit({}).nvcc) +
                                   " -c -rdc=true --extended-lambda -Werror=all-warnings --Ofast-compile=max "
                                   "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 "
                                   "-DPRIMTUNE_NATIVE -Igenerated -o app.o " +
                                   shell_word(source_path("tests/record/programs/hot_calls.cu")));
  ASSERT_TRUE(exits(optimize_app("2"), 0));
  EXPECT_THAT(read_file(path("app.o")), HasSubstr("run_tiles"));
}

TEST_F(OptimizedBuilds, WithoutNativeKernelsOnlyCallsThatAreNotInPlaceAreTried) {
  const std::string table = optimize_selections_and_segments({"-DEVERY_CALL"}, "3");
  EXPECT_THAT(classes_decided(),
              ::testing::UnorderedElementsAre("select.any32", "flagged.any32.any64", "ubk.any64.any32",
                                              "segreduce.any32.any", "segsort.any16.any32", "segsort.any32.any64"))
      << table;
  EXPECT_EQ(occurrences(table, "it takes a row only in a build with -DPRIMTUNE_NATIVE"), 2) << table;
}

} // namespace
} // namespace primtune::testing
