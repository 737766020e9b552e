// A fault of the machine is never recorded as a variant's, and never becomes a decision.
#include "end_to_end/tuning.hpp"

#include <fmt/format.h>

namespace primtune::testing {
namespace {

struct Mishap {
  std::string name;
  std::string settings; // of the fakes, without the braces
  int status;
  std::string message;
};

class MachineFault : public Tuning, public ::testing::WithParamInterface<Mishap> {};

// Each strikes the policy that should win, or stock on the way to its rows.
TEST_P(MachineFault, LeavesNoMarkAndTheWinnerGetsItsRows) {
  const Mishap& mishap = GetParam();
  const Strings words = grid("19") + Strings{"--time-limit", mishap.name.starts_with("hang") ? "2" : "30"};
  const Ran ran = fake(words, "{" + mishap.settings + "}");
  ASSERT_TRUE(exits(ran, mishap.status));
  ASSERT_TRUE(fs::exists(path("strike-0"))) << "the fault did not strike";
  EXPECT_THAT(ran.err, HasSubstr(mishap.message));
  if (mishap.status != 0) {
    ASSERT_TRUE(exits(fake(words), 0));
  }
  for (const auto& [provenance, trial] : trials()) {
    EXPECT_EQ(name_of(trial.outcome), "measured") << trial.detail;
  }
  for (const auto& [provenance, decision] : decisions()) {
    EXPECT_TRUE(decision.is_row) << decision.reason;
  }
  EXPECT_EQ(rows_with(19), 4U);
}

std::vector<Mishap> mishaps() {
  const std::string once = R"(, "strikes": 1)";
  const std::string from_then_on = R"(, "spreads": true)";
  const std::string variant = R"("row<0, 256, 19,")";
  const std::string in_nvcc = R"("library_error": "a finalist of", "error_log": )";
  const std::string outside = "a cause outside the source";
  return {
      {"crash_of_stock_once", R"("kernel_fault": "stock nvcc 2")" + once, 0, ""},
      {"hang_of_stock_once", R"("hang": "stock nvcc 2")" + once, 0, ""},
      {"wrong_stock_once", R"("wrong_output": "stock nvcc 2")" + once, 0, ""},
      {"crash_of_stock_in_one_form", R"("worker_crash": "stock nvcc 2")", 1, "left undecided"},
      {"crash_of_stock_in_the_first_form", R"("kernel_fault": "stock nvcc 0")", 1, "left undecided"},
      {"hang_of_stock_in_one_form", R"("hang": "stock nvcc 2")", 1, "left undecided"},
      {"wrong_stock_from_then_on", R"("wrong_output": "stock nvcc 2")" + from_then_on, 1, "left undecided"},
      {"crash_of_the_baseline_once", R"("kernel_fault": "nvcc 2 as baseline")" + once, 0, "did not come back"},
      {"crash_of_the_baseline_twice", R"("kernel_fault": "nvcc 2 as baseline", "strikes": 2)", 0, "did not come back"},
      {"crash_of_the_baseline", R"("kernel_fault": "nvcc 2 as baseline")", 3, "now fails by itself"},
      {"crash_in_the_search_once", R"("worker_crash": "items=19")" + once, 0, "did not come back"},
      {"hang_in_the_search_once", R"("hang": "items=19")" + once, 0, "did not come back"},
      {"crash_from_then_on", R"("kernel_fault": "items=19")" + from_then_on, 3, "now fails by itself"},
      {"wrong_output_from_then_on", R"("wrong_output": "items=19")" + from_then_on, 3, "now fails by itself"},
      {"worker_terminated", R"("worker_terminated": "items=19")", 3, "was killed"},
      {"no_device_memory_in_confirmation", R"("out_of_memory": "nvcc 2 as baseline")", 3, "no room"},
      {"compiler_crash_once", R"("compiler_crash": )" + variant + once, 0, ""},
      {"compiler_crash_from_then_on", R"("compiler_crash": )" + variant + from_then_on, 3, outside},
      {"compile_error_once", R"("compile_error": )" + variant + once, 0, ""},
      {"compile_error_from_then_on", R"("compile_error": )" + variant + from_then_on, 3, outside},
      {"compiler_killed_once", R"("compiler_killed": )" + variant + once, 0, ""},
      {"compiler_killed", R"("compiler_killed": )" + variant, 3, "lower --jobs"},
      {"nvcc_builds_nothing", R"("compile_error": "call_scan")", 3, "cannot build a plain program"},
      {"nvcc_finds_the_disk_full", in_nvcc + R"("cc1plus: error writing to x.s: No space left on device")", 3, outside},
      {"nvcc_loses_a_pass", in_nvcc + R"("nvcc error   : 'cicc' died due to signal 9")", 3, outside}};
}

INSTANTIATE_TEST_SUITE_P(Each, MachineFault, ::testing::ValuesIn(mishaps()),
                         [](const auto& test) { return test.param.name; });

using Blame = Tuning;

TEST_F(Blame, ARowOutlastsStockCrashingWhileItIsConfirmedAgain) {
  ASSERT_TRUE(exits(fake(grid("19")), 0));
  const Ran ran = fake({"--confirm-only"}, R"({"card": "Other GPU", "kernel_fault": "stock nvcc 2"})");
  ASSERT_TRUE(exits(ran, 1));
  EXPECT_EQ(rows_with(19), 4U);
  EXPECT_EQ(occurrences(header(), "Other GPU"), 3U);

  ASSERT_TRUE(exits(fake({"--confirm-only"}, R"({"card": "Other GPU"})"), 0));
  EXPECT_EQ(occurrences(header(), "Other GPU"), 4U);
}

TEST_F(Blame, ARowThatNoLongerBuildsIsNotHeldAgainstItsChallenger) {
  ASSERT_TRUE(exits(fake(grid("17")), 0));
  fs::remove_all(path("fake-cache"));
  ASSERT_TRUE(exits(fake(grid("19"), R"({"library_error": "threads=256 items=17"})"), 0));
  ASSERT_TRUE(fs::exists(path("strike-0")));
  for (const auto& [provenance, trial] : trials()) {
    EXPECT_EQ(name_of(trial.outcome), "measured") << trial.policy;
  }
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Blame, ARaceInAVariantGetsNoRowByLuck) {
  // Wrong output counts at once, and a crash when it comes a second time.
  for (const auto& [fault, strikes] : {std::pair("wrong_output", 1), std::pair("kernel_fault", 2)}) {
    const fs::path folder = path(fault);
    fs::create_directory(folder);
    const std::string settings = fmt::format(R"({{"{}": "items=19", "strikes": {}}})", fault, strikes);
    ASSERT_TRUE(exits(run(Strings{"env", "-C", folder} + on_fakes(grid("19,20"), settings)), 0));
    EXPECT_EQ(occurrences(read_file(folder / "generated/primtune/tuning_scan.cuh"), "int items = 20;"), 4U) << fault;
  }
}

TEST_F(Blame, AVariantThatHangsTheCompilerIsRecordedAndTheSearchGoesOn) {
  const Strings words = on_fakes(grid("19,20"), R"({"compiler_hang": "row<0, 256, 19,"})");
  ASSERT_TRUE(exits(run(Strings{"env", "PRIMTUNE_COMPILE_TIME_LIMIT=2"} + words), 0));
  EXPECT_THAT(primtune({"show", "scan.i32.sum"}).out, HasSubstr("timeout: compiling took over 2 s"));
  EXPECT_EQ(rows_with(20), 4U);
  EXPECT_TRUE(exits(run(Strings{"env", "PRIMTUNE_COMPILE_TIME_LIMIT=soon"} + words), 2));
}

// No file may grow past `bytes`, which to a writer is a full disk.
class FullDisk : public Tuning {
protected:
  [[nodiscard]] Ran with_room_for(std::uintmax_t bytes, const Strings& command) const {
    return run(Strings{"prlimit", "--fsize=" + std::to_string(bytes)} + command);
  }
};

TEST_F(FullDisk, UnderTheDatabaseEndsARunThatThenResumes) {
  ASSERT_TRUE(exits(fake(whole_search() + Strings{"--db", "whole.db", "--out", "whole"}), 0));
  const Ran ran = with_room_for(fs::file_size(path("whole.db")) / 2, on_fakes(whole_search()));
  ASSERT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("primtune.db: there is no room"));
  EXPECT_GT(trials().size(), 10U);
  ASSERT_TRUE(exits(fake(whole_search()), 0));
  EXPECT_TRUE(tree("generated") == tree("whole"));
}

TEST_F(FullDisk, UnderARealCompilerIsNotHeldAgainstTheSource) {
  const Strings compile{build_path("primtune"), "compile", "--arch", "sm_90", "--only", "scan.i32.sum", "--limit", "1"};
  const Ran ran = with_room_for(30'000, compile);
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("Make room"));
}

TEST_F(FullDisk, UnderTheHeadersOrAnExportLeavesTheOldOnesWhole) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  write_file(path("all.json"), "the last export");
  const FileTree before = tree(".");
  // Some of the shipped headers are smaller than this, and some larger.
  for (const Strings& words :
       {Strings{"generate", "--results", source_path("db/results/sm_90.json")}, Strings{"export", "-o", "all.json"}}) {
    const Ran ran = with_room_for(20'000, Strings{build_path("primtune")} + words);
    EXPECT_TRUE(exits(ran, 3));
    EXPECT_THAT(ran.err, HasSubstr("Make room"));
    EXPECT_TRUE(tree(".") == before);
  }
}

TEST_F(FullDisk, UnderStandardOutputIsALackOfRoomToo) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  for (const char* command : {"export", "show"}) {
    const Ran ran = run({"sh", "-c", R"("$0" "$1" >/dev/full)", build_path("primtune"), command});
    EXPECT_TRUE(exits(ran, 3));
    EXPECT_THAT(ran.err, HasSubstr("standard output: No space left"));
  }
}

TEST_F(FullDisk, ADeviceOrALinkIsWrittenThroughAndNotReplaced) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  write_file(path("target"), "");
  fs::create_symlink("target", path("link"));
  ASSERT_TRUE(exits(primtune({"export", "-o", "link"}), 0));
  const std::string exported = primtune({"export"}).out;
  EXPECT_TRUE(read_file(path("target")) == exported);

  // The reader gives up in the end, if its pipe was replaced.
  const std::string script = R"(mkfifo pipe; timeout 100 cat pipe & "$0" export -o pipe && wait $!)";
  EXPECT_TRUE(run({"sh", "-c", script, build_path("primtune")}).out == exported);
  EXPECT_TRUE(fs::is_fifo(path("pipe")));
}

} // namespace
} // namespace primtune::testing
