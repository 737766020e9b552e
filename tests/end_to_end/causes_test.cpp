// A command that cannot do its work says why, with the exit status of that cause.
#include "end_to_end/tuning.hpp"
#include "support/made_up.hpp"

namespace primtune::testing {
namespace {

class Causes : public Tuning {
protected:
  static void expect_ending(const Ran& ran, int status, const std::string& message) {
    EXPECT_TRUE(exits(ran, status)) << message;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }

  // The sanitizers need more address space than any limit here.
  [[nodiscard]] Ran under_limits(const std::string& limits, const Strings& words) {
    use_plain_programs();
    return run(Strings{"bash", "-c", "ulimit " + limits + R"( && exec "$@")", "-"} + on_fakes(words));
  }
};

TEST_F(Causes, RunningOutOfMemoryIsNamed) {
  // Parsed, it is far larger than the limit, and taking its remains apart needs memory too.
  write_file(path("big.json"), "[" + join(Strings(500'000, "[[0]]"), ",") + "]");
  expect_ending(under_limits("-v 50000", {"import", "big.json"}), 3, "primtune: out of memory.");
}

TEST_F(Causes, AThreadThatCannotStartIsNamed) {
  // A thread's stack is as large as this limit, so that none fits.
  expect_ending(under_limits("-s 2000000 -v 1000000", grid()), 3, "cannot start a thread");
}

TEST_F(Causes, AWorkerThatRunsOutOfMemoryIsNoFaultOfAVariant) {
  use_plain_programs(); // AddressSanitizer reports a failed allocation itself
  expect_ending(fake(grid("19"), R"({"compiler_out_of_memory": "256, 19"})"), 3, "primtune: out of memory.");
  EXPECT_THAT(trials(), ::testing::Each(::testing::Truly(
                            [](const Sourced<Trial>& trial) { return trial.record.outcome == Outcome::measured; })));
}

TEST_F(Causes, AHugeFileIsRefusedWithoutBeingRead) {
  write_file(path("huge"), "");
  fs::resize_file(path("huge"), std::uintmax_t{3} << 30U);
  write_file(path("one"), "1234");
  write_file(path("w.json"), R"({"workloads": {"name": "rbk.i32.i32.sum", "keys": "huge", "values": "one"}})");
  const std::map<std::string, std::string> causes{{"list --workloads huge", "over 16 MiB"},
                                                  {"list --workloads w.json", "has 805306368 keys and"},
                                                  {"import huge", "limit of 1024 MiB"},
                                                  {"inspect huge", "is not an executable"}};
  for (const auto& [line, cause] : causes) {
    expect_ending(under_limits("-v 200000 -t 1", split(line, ' ')), 2, cause);
  }
}

TEST_F(Causes, AnExportOrAWorkloadFileThatIsNotUtf8IsCalledWhatItIs) {
  write_results(path("export"),
                {made_up_results({{"rle.i32.i32", "offset32", "256 7 direct default raking none 0 9"}})});
  write_file(path("workloads"), R"({"workloads": ["scan.i32.sum"]})");
  const std::map<std::string, Strings> readers{{"export", {"import"}}, {"workloads", {"list", "--workloads"}}};
  for (const auto& [file, command] : readers) {
    const auto expect_cause = [&](const Strings& converter, const std::string& cause) {
      write_file(path("saved.json"), run(converter).out);
      expect_ending(primtune(command + Strings{"saved.json"}), 2, cause);
    };
    expect_cause({"gzip", "--stdout", file}, "it is compressed with gzip; unpack it first");
    expect_cause({"iconv", "--to-code=UTF-16", file}, "it is UTF-16 text; save it as UTF-8");
    expect_cause({"iconv", "--to-code=UTF-16LE", file}, "it is not UTF-8 text");
  }
  expect_ending(primtune({"list", "--workloads", "export"}), 2, "it is an export of results");
  write_file(path("merged"), "{\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n}");
  expect_ending(primtune({"import", "merged"}), 2, "merged: it has the marks of a merge conflict");
}

TEST_F(Causes, OnlyRawDataNeedsTheDatabaseOfLibmagic) {
  write_file(path("k.bin"), std::string(64, '\1'));
  const auto list = [&](const std::string& keys) {
    write_file(path("w.json"), R"({"workloads": {"name": "rle.i32.i32")" + keys + "}}");
    return run(Strings{"env", "MAGIC=absent"} + on_fakes({"list", "--workloads", "w.json"}));
  };
  EXPECT_TRUE(exits(list(""), 0));
  EXPECT_TRUE(exits(list(R"(, "keys": {"file": "k.bin", "raw": true})"), 0));
  expect_ending(list(R"(, "keys": "k.bin")"), 3, "libmagic-mgc");
  expect_ending(list("!"), 2, "line 1, column");
}

TEST_F(Causes, AxesThatLeaveNoValidPolicyAreRefusedBeforeAnyWork) {
  const Strings too_large = split("--arch sm_90 --only scan.i64.sum --set threads=1024 --set items=40 --set "
                                  "load=transpose",
                                  ' ');
  for (const char* command : {"tune", "compile", "list"}) {
    expect_ending(fake(Strings{command} + too_large), 2, "bytes of shared memory");
  }
  write_file(path("w.json"), R"({"workloads": {"name": "reduce.f32.sum", "axes": {"items": 3, "vector": [2, 4]}}})");
  expect_ending(fake({"--workloads", "w.json"}), 2, "the axes of reduce.f32.sum are narrowed so far");
  expect_ending(fake(split("--only scan.f32.sum --set threads=32 --set items=1", ' ')), 2, "smaller than stock's");
  expect_ending(fake(grid() + Strings{"--set", "delay_ns=1,000"}), 2, "a comma seems to set off thousands");
  EXPECT_FALSE(fs::exists(path("primtune.db")));
}

TEST_F(Causes, AxesWhosePoliciesProveTooLargeWhenCompiledAreRefusedToo) {
  const std::string too_large = R"({"too_large": "256, 19"})";
  const std::string cause = "needs 65536 bytes of shared memory";
  expect_ending(fake(grid("19"), too_large), 2, cause);
  expect_ending(fake(grid("19"), too_large), 2, cause); // though it now counts as tuned
  Strings compile = Strings{"compile"} + grid("19");
  std::erase_if(compile, [](const std::string& word) { return word == "--search" || word == "grid"; });
  expect_ending(fake(compile, too_large), 2, cause);
  EXPECT_TRUE(exits(fake(grid("18,19"), too_large), 0));
}

TEST_F(Causes, ACcclThatIsNotKnownIsCalledTooOldOrTooNew) {
  write_file(path("old/cub/version.cuh"), "#define CUB_VERSION 200700\n");
  write_file(path("new/cub/version.cuh"), "#define CUB_VERSION 900000\n");
  expect_ending(fake({"--cccl", "old"}), 3, "CCCL 2.7.0, which is too old");
  expect_ending(fake({"--cccl", "old"}), 3, "CUDA 12.9 or later");
  expect_ending(fake({"--cccl", "new"}), 3, "get a newer primtune");
}

TEST_F(Causes, NativeIsTheGpusArchitectureInEveryCommand) {
  const std::string gpu = R"({"arch": 80})";
  Strings tune = grid("19");
  tune.at(1) = "native";
  ASSERT_TRUE(exits(fake(tune, gpu), 0));
  EXPECT_EQ(decisions().at(0).provenance.arch.name(), "sm_80");
  EXPECT_THAT(fake({"export", "--arch", "Native"}, gpu).out, HasSubstr("scan.i32.sum"));
  EXPECT_THAT(fake({"export", "--arch", "native"}).out, Not(HasSubstr("scan.i32.sum")));
  expect_ending(fake({"show", "--arch", "native"}, R"({"arch": 0})"), 3, "--arch native needs a GPU");
}

TEST_F(Causes, ADryRunNeedsNoGpuOrToolkitAndWritesNothing) {
  const auto dry_run = [&](const Strings& words) {
    return run(Strings{"env", "CUDA_HOME=absent"} + on_fakes(Strings{"--dry-run"} + words, R"({"arch": 0})"));
  };
  for (const char* budget : {"1d", "30 days", "1d12h", "2 hours 30 mins"}) {
    EXPECT_TRUE(exits(dry_run({"--arch", "native", "--budget", budget}), 0)) << budget;
  }
  expect_ending(dry_run({"--budget", "30d1s"}), 2, "between 1 second and 30 days");
  expect_ending(dry_run({"--budget", "500ms"}), 2, "is not a time");
  EXPECT_TRUE(exits(dry_run({"--arch", "gfx90a", "--only", "rle.*", "--set", "carry_items=2"}), 0));
  EXPECT_TRUE(fs::is_empty(path()));
}

} // namespace
} // namespace primtune::testing
