// How `primtune record` treats the program, the user's files and bad input.
#include "record/on_a_made_up_gpu.hpp"

namespace primtune::testing {
namespace {

using ::testing::EndsWith;
using ::testing::StartsWith;

TEST_F(Record, PassesArgumentsAsTheyAre) {
  const Strings odd{"", "a b", "$HOME", "*", "--json", "--", "-h", "[1,2]", "\"q\"", "\xff", "x\ny"};
  const Ran ran = record(Strings{"-o", "out", "--", "printf", "<%s>"} + odd);
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_EQ(ran.out, "<" + join(odd, "><") + ">");
}

TEST_F(Record, PassesInputAndOutputThrough) {
  const Ran ran = run(Strings{"sh", "-c", R"(echo in | "$@")", "sh"} +
                      record_command({"--", "sh", "-c", "cat; echo complaint >&2"}));
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, StartsWith("in\nNo process was seen to start CUDA"));
  EXPECT_THAT(ran.err, StartsWith("complaint\n"));
}

TEST_F(Record, LeavesTheProgramItsSignalsAndNoFurtherFiles) {
  const Strings look{"sh", "-c", "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd"};
  EXPECT_EQ(record(Strings{"-o", "out", "--"} + look).out, run(look).out);
}

TEST_F(Record, ReportsAFailureWithWhatWasRecorded) {
  const Strings work = program(steps(step("start"), scan(1000, 2000)));
  for (const auto& [ending, words] : {std::pair("exit 7", "sh exited with status 7"),
                                      std::pair("kill -KILL $$", "sh was ended by signal 9 (Killed)")}) {
    const Ran ran = record(Strings{"--", "sh", "-c", fmt::format(R"("$0" "$1"; {})", ending)} + work);
    EXPECT_TRUE(exits(ran, 1));
    EXPECT_THAT(ran.out, HasSubstr("scan.i32.sum"));
    EXPECT_THAT(ran.err, EndsWith(fmt::format("primtune: {}\n", words)));
  }
}

TEST_F(Record, KeepsAnEarlierProfileIfTheProgramFailsAtOnce) {
  write_file(path("out"), "earlier");
  EXPECT_TRUE(exits(record({"-o", "out", "--", "false"}), 1));
  EXPECT_EQ(read_file(path("out")), "earlier");
}

TEST_F(Record, PassesOnASignalAndWaitsForTheProgram) {
  const Ran ran = record(
      Strings{"--", "sh", "-c",
              R"(trap 'sleep 0.1; echo tidied; exit 5' TERM; "$0" "$1"; kill $PPID; while :; do sleep 0.05; done)"} +
      program(steps(step("start"), scan(1000, 2000))));
  EXPECT_TRUE(exits(ran, 130));
  EXPECT_THAT(ran.out, StartsWith("tidied\n"));
  EXPECT_THAT(ran.out, HasSubstr("scan.i32.sum"));
}

TEST_F(Record, RefusesBadUsageBeforeItRunsAnything) {
  fs::create_directory(path("folder"));
  const std::vector<std::pair<Strings, std::string>> cases{
      {{}, "name the program to record"},
      {{"--"}, "name the program to record"},
      {{"touch", "ran"}, "go after --"},
      {{"touch", "-c", "ran"}, "go after --"},
      {{"--", "./absent"}, "cannot run './absent': No such file"},
      {{"--", "touch ran"}, "No shell reads it"},
      {{"--", "./results.json"}, "Permission denied"},
      {{"--save", "folder", "--", "touch", "ran"}, "folder"},
      {{"--save", "-", "--", "touch", "ran"}, "--save takes a file"},
      {{"--save", "results.json", "--", "touch", "ran"}, "would overwrite it"},
      {{"-o", "results.json/out", "--", "touch", "ran"}, "results.json"},
      {{"-o", "same", "--save", "./same", "--", "touch", "ran"}, "give --save another file"},
      {{"--results", "absent.json", "--", "touch", "ran"}, "absent.json"}};
  for (const auto& [given, cause] : cases) {
    const Ran ran = record(given);
    EXPECT_TRUE(exits(ran, 2)) << join(given, " ");
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_FALSE(fs::exists(path("ran"))) << join(given, " ");
  }
}

TEST_F(Record, NeedsAGpuAndNoOtherProfiler) {
  const Strings touch{"--", "touch", "ran"};
  const std::vector<std::pair<Strings, std::string>> cases{
      {record_command(touch, "cupti", R"({"arch": 0})"), "no GPU"},
      {record_command(touch, "cupti", R"({"arch": 2314})"), "cannot be recorded on AMD's GPUs"},
      {Strings{"env", "CUDA_INJECTION64_PATH=/tools/other.so"} + record_command(touch), "unset CUDA_INJECTION64_PATH"}};
  for (const auto& [command, cause] : cases) {
    const Ran ran = run(command);
    EXPECT_TRUE(exits(ran, 3));
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_FALSE(fs::exists(path("ran")));
  }
}

TEST_F(Record, NeedsItsLibrary) {
  fs::create_directory(path("bin"));
  fs::copy(build_path("tests/primtune_on_fakes", Programs::plain), path("bin/primtune"));
  const Ran ran = run({"bin/primtune", "record", "--", "true"});
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("Install CUPTI with the CUDA Toolkit, and build"));
  // Tuning does not need it.
  const Ran doctor = run({"bin/primtune", "doctor"});
  EXPECT_TRUE(exits(doctor, 0));
  EXPECT_THAT(doctor.out, ::testing::ContainsRegex("Recording +missing .*Only record and optimize need it"));
}

TEST_F(Record, FindsItsLibraryWhereItIsInstalled) {
  ASSERT_TRUE(exits(run({"cmake", "--install", build_path("."), "--prefix", path("prefix")}), 0));
  fs::copy(build_path("tests/primtune_on_fakes", Programs::plain), path("prefix/bin/on_fakes"));
  const Ran ran =
      run({"prefix/bin/on_fakes", "record", "--results", "results.json", "--", "printenv", "CUDA_INJECTION64_PATH"});
  EXPECT_THAT(ran.out, StartsWith(fs::canonical(path("prefix/lib/primtune/libprimtune_record.so")).string() + "\n"));
}

TEST_F(Record, LetsTheProgramFinishWhereCuptiWillNotServe) {
  const json work = steps(step("start"), scan(1000, 2000), step("print facts"));
  // The first library that is found by its name is then one that lacks CUPTI's functions.
  fs::create_directory(path("old"));
  fs::create_symlink(build_path("tests/record/driver/libcuda.so.1"), path("old/libcupti.so.13"));
  const std::vector<std::pair<Strings, std::string>> cases{
      {record_command(Strings{"--"} + program(steps(step("subscribe"), work), "a")), "another profiler or a debugger"},
      {record_command(Strings{"--", "env", "MADE_UP_CUPTI_FAILS=1"} + program(work, "b")), "CUPTI_ERROR_MADE_UP"},
      {record_command(Strings{"--"} + program(work, "c"), path("old")), "a CUPTI for CUDA 12.4 or later"},
      {record_command(Strings{"--"} + program(steps(step("start"), step("take the records"), work), "d")),
       "starts a profiler of its own"}};
  for (const auto& [command, cause] : cases) {
    const Ran ran = run(command);
    EXPECT_TRUE(exits(ran, 3));
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_THAT(ran.out, HasSubstr("peak_kib"));
  }
}

TEST_F(Record, UsesTheCuptiThatTheProgramBrings) {
  const json load = step("load", {{"library", build_path("tests/record/cupti/libcupti.so.13")}});
  const Ran ran = run(Strings{"env", "LD_LIBRARY_PATH="} +
                      on_fakes(Strings{"record", "--"} + program(steps(load, step("start"), scan(1000, 2000)))));
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("scan.i32.sum"));
}

TEST_F(Record, WorksInALongTemporaryDirectoryAndLeavesItEmpty) {
  const fs::path temporary = path(std::string(200, 't'));
  fs::create_directory(temporary);
  const Ran ran = run(Strings{"env", "TMPDIR=" + temporary.string()} +
                      record_command(Strings{"--"} + program(steps(step("start"), scan(12'345, 2000)))));
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("12345"));
  EXPECT_TRUE(fs::is_empty(temporary));
}

TEST_F(Record, LeavesOutADamagedReportAndKeepsTheOthers) {
  const Strings work = program(steps(step("start"), scan(1000, 2000)));
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(head -c 50 "$good" >"$bad")", "line 1"},
      {R"(mkfifo "$bad")", "not a regular file"},
      {R"(sed 's/"version":1/"version":2/' "$good" >"$bad")", "another primtune"},
      {R"(sed 's/"calls":1/"calls":-1/' "$good" >"$bad")", "sizes[0].calls"},
      {R"(sed 's/"most":1000/"most":9/' "$good" >"$bad")", "sizes[0].most"},
      {R"(sed 's/"total":1000.0/"total":1e30/' "$good" >"$bad")", "sizes[0].total"},
      {R"(sed 's/"nanoseconds":2000/"nanoseconds":9000/' "$good" >"$bad")", "longer than all kernels"}};
  for (const auto& [damage, cause] : cases) {
    const Ran ran =
        record(Strings{"--", "sh", "-c",
                       R"("$0" "$1"; cd "$PRIMTUNE_RECORD_DIRECTORY"; good=$(ls *.json) bad=7-x.json; )" + damage} +
               work);
    EXPECT_TRUE(exits(ran, 2)) << damage;
    EXPECT_THAT(ran.err, HasSubstr("the report of process 7 is damaged"));
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_THAT(ran.out, HasSubstr("in 1 process(es)"));
  }
}

TEST_F(Record, TreatsAKernelsNameAsText) {
  const Ran ran = record_script(launch("_ZN3cub6detail14Odd\x1b[2J\"KernelIiEEvv", 1000, 1), {"--json"});
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(titles_in(json::parse(ran.out)), ::testing::ElementsAre(HasSubstr("Odd\x1b[2J\"Kernel")));
  const Ran text = record_script(launch("_ZN3cub6detail13Odd\x1b[2JKernelIiEEvv", 1000, 1));
  EXPECT_THAT(text.out, HasSubstr("Odd"));
  EXPECT_THAT(text.out, Not(HasSubstr("\x1b")));
}

TEST_F(Record, ReplacesNoWorkloadFileThatWasNotNamed) {
  write_file(path("recorded.json"), "mine");
  const Ran ran = record_script(scan(1000, 2000));
  EXPECT_THAT(ran.err, HasSubstr("primtune --workloads recorded-2.json"));
  EXPECT_EQ(read_file(path("recorded.json")), "mine");
  EXPECT_THAT(record_script(another_kernel(1000), {"--save", "recorded.json"}).err, HasSubstr("No workload file"));
  EXPECT_EQ(read_file(path("recorded.json")), "mine");
}

TEST_F(Record, PrintsTheProfileIfItsFileCanNoLongerBeWritten) {
  fs::create_directory(path("gone"));
  const Ran ran = record(Strings{"-o", "gone/out", "--", "sh", "-c", R"(rmdir gone; touch gone; "$0" "$1")"} +
                         program(steps(step("start"), scan(1000, 2000))));
  EXPECT_TRUE(exits(ran, 2));
  EXPECT_THAT(ran.out, HasSubstr("scan.i32.sum"));
  EXPECT_TRUE(fs::exists(path("recorded.json")));
}

TEST_F(Record, IsInTheHelpAndTheCompletion) {
  EXPECT_THAT(primtune({"--help"}).out, HasSubstr("  record "));
  EXPECT_THAT(primtune({"record", "--help"}).out, HasSubstr("--keep-keys"));
  write_file(path("completion"), primtune({"completion"}).out);
  const auto completed = [&](const Strings& typed) {
    const std::string script =
        R"(. ./completion; COMP_WORDS=(primtune "$@") COMP_CWORD=$#; _primtune; echo "${COMPREPLY[0]}")";
    return trim(run(Strings{"bash", "-c", script, "bash"} + typed).out);
  };
  EXPECT_EQ(completed({"rec"}), "record");
  EXPECT_EQ(completed({"record", "--sa"}), "--save");
  EXPECT_EQ(completed({"record", "--", "mkfif"}), "mkfifo");
  EXPECT_EQ(completed({"record", "--", "app", "--sa"}), "");
}

} // namespace
} // namespace primtune::testing
