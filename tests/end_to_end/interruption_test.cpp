// Runs that are stopped or killed.
#include "base/process.hpp"
#include "base/stop.hpp"
#include "end_to_end/forked.hpp"
#include "end_to_end/tuning.hpp"

#include <algorithm>
#include <random>
#include <set>

namespace primtune::testing {
namespace {

class Interruption : public Tuning {
protected:
  // In the background, with its messages in "err" and its temporary files in "tmp".
  [[nodiscard]] Forked start(const Strings& words, const std::string& fake) const {
    fs::create_directory(path("tmp"));
    Strings command =
        Strings{"sh", "-c", R"(exec "$@" >"$0" 2>&1)", path("err")} +
        in_sandbox(Strings{"env", "--default-signal", "TMPDIR=" + path("tmp").string()} + on_fakes(words, fake));
    std::vector<char*> arguments;
    std::ranges::transform(command, std::back_inserter(arguments), [](std::string& word) { return word.data(); });
    arguments.push_back(nullptr);
    return Forked([&] { execvp(arguments[0], arguments.data()); });
  }

  // The process that the fakes have left hanging.
  [[nodiscard]] pid_t wait_for_hang(Forked& run) const {
    EXPECT_TRUE(eventually([&] { return fs::exists(path("hung")) || run.has_ended(); }));
    return std::stoi(read_file(path("hung")));
  }

  // All that a run starts have its working directory.
  [[nodiscard]] bool all_processes_end() const {
    const auto is_in_sandbox = [&](const fs::path& process) {
      std::error_code gone;
      return fs::equivalent(process / "cwd", path(), gone);
    };
    return eventually([&] { return std::ranges::none_of(entries_of("/proc"), is_in_sandbox); },
                      std::chrono::seconds(20));
  }

  void expect_prompt_stop(Forked& run, int signal) const {
    const Clock::time_point sent = Clock::now();
    run.signal(signal);
    EXPECT_EQ(run.wait(), 130);
    EXPECT_LT(Seconds(Clock::now() - sent).count(), 2);
    EXPECT_THAT(read_file(path("err")), HasSubstr("the same command resumes"));
    EXPECT_TRUE(all_processes_end());
    EXPECT_TRUE(fs::is_empty(path("tmp")));
  }

  static constexpr const char* hangs_on_the_gpu = R"({"hang": "nvcc 2 as baseline"})";
  static constexpr const char* hangs_in_a_compiler = R"({"compiler_hang": "row<0, 256, 19,"})";
};

TEST_F(Interruption, EachSignalStopsARunAtOnceAndKeepsWhatWasMeasured) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    fs::remove(path("hung"));
    fs::remove(path("primtune.db"));
    Forked run = start(grid(), hangs_on_the_gpu);
    static_cast<void>(wait_for_hang(run));
    expect_prompt_stop(run, signal);
    EXPECT_EQ(std::ranges::count(trials(), Stage::confirm, [](const auto& trial) { return trial.record.stage; }), 2);
    EXPECT_TRUE(decisions().empty());
  }
}

TEST(SecondSignal, EndsTheProgramUnlessItEchoesTheFirst) {
  const auto status_after = [](std::chrono::milliseconds pause) {
    return Forked([&] {
             stop_on_signals();
             raise(SIGTERM);
             std::this_thread::sleep_for(pause);
             raise(SIGTERM);
             _exit(is_stopping() ? 130 : 0);
           })
        .wait();
  };
  EXPECT_EQ(status_after(std::chrono::milliseconds(0)), 130);
  EXPECT_EQ(status_after(std::chrono::milliseconds(300)), 128 + SIGTERM);
}

TEST_F(Interruption, ARunStopsWhileACompilerHangsEvenOnItsFirstBuild) {
  for (const char* fake : {R"({"compiler_hang": "harness.cuh"})", hangs_in_a_compiler}) {
    fs::remove(path("hung"));
    Forked run = start(grid(), fake);
    static_cast<void>(wait_for_hang(run));
    expect_prompt_stop(run, SIGINT);
  }
}

TEST_F(Interruption, ARunStopsWhileAnotherProcessHoldsTheDatabase) {
  ASSERT_TRUE(exits(fake(grid("17")), 0));
  sqlite::Connection other(path("primtune.db"), true);
  const sqlite::Transaction holding(other);
  Forked run = start(grid(), R"({"log": "log"})");
  ASSERT_TRUE(eventually([&] { return fs::exists(path("log")) || run.has_ended(); }));
  // Long enough to get from its first job to the lock.
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  expect_prompt_stop(run, SIGTERM);
}

TEST_F(Interruption, ASchedulersSignalToEveryProcessBlamesNoVariant) {
  Forked run = start(grid("19"), R"({"hang": "items=19"})");
  const pid_t worker = wait_for_hang(run);
  kill(worker, SIGTERM);
  // The worker may get its signal first, and be seen to have ended.
  EXPECT_TRUE(eventually([&] { return kill(worker, 0) != 0; }));
  run.signal(SIGTERM);
  EXPECT_EQ(run.wait(), 130);
  ASSERT_TRUE(exits(fake(grid("19")), 0));
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Interruption, NoChildOutlivesAKilledRunAndTheNextClearsUp) {
  const auto run_directories = [&] {
    std::vector<fs::path> found = entries_of(path("tmp"));
    std::ranges::copy(entries_of(path("fake-cache/primtune")), std::back_inserter(found));
    return std::ranges::count_if(
        found, [](const fs::path& entry) { return entry.filename().string().starts_with("primtune-run-"); });
  };
  for (const char* fake : {hangs_in_a_compiler, hangs_on_the_gpu}) {
    fs::remove(path("hung"));
    Forked run = start(grid(), fake);
    ASSERT_TRUE(fs::equivalent(fs::path("/proc") / std::to_string(wait_for_hang(run)) / "cwd", path()));
    run.signal(SIGKILL);
    EXPECT_TRUE(all_processes_end()) << fake;
    EXPECT_GT(run_directories(), 0);
  }
  EXPECT_EQ(start(grid(), "{}").wait(), 0);
  EXPECT_EQ(run_directories(), 0);
}

TEST_F(Interruption, WhatAKilledCompilerHadStartedEndsWithIt) {
  Forked run = start(grid("19"), R"({"compiler_hang": "row<0, 256, 19,", "strikes": 1})");
  kill(wait_for_hang(run), SIGKILL);
  EXPECT_EQ(run.wait(), 0);
  EXPECT_TRUE(all_processes_end());
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Interruption, AKillBetweenAnyTwoHeadersLeavesEachWholeAndTheNextRunFinishes) {
  ASSERT_TRUE(exits(fake(grid("17") + Strings{"--db", "old.db", "--out", "old"}), 0));
  ASSERT_TRUE(exits(fake(grid("19") + Strings{"--out", "new"}), 0));
  const FileTree before = tree("old");
  const FileTree after = tree("new");
  use_plain_programs();
  // With a toolkit, each of these hundreds of runs would read all of its CCCL to see whether the rows are stale.
  const auto generate = [&](const std::string& settings) {
    return run(Strings{"env", "CUDA_HOME=" + path("none").string()} + on_fakes({"generate"}, settings));
  };
  std::size_t kills = 0;
  for (const bool is_first : {true, false}) {
    for (int header = 1;; ++header, ++kills) {
      fs::remove_all(path("generated"));
      write_tree(path("generated"), is_first ? FileTree{} : before);
      const Ran ran = generate(R"({"kill_at_header": )" + std::to_string(header) + "}");
      if (ran.status == 0) {
        break;
      }
      ASSERT_TRUE(exits(ran, 128 + SIGKILL));
      const FileTree left = tree("generated");
      const bool has_adapter = left.contains("cub/device/dispatch/dispatch_reduce_by_key.cuh");
      for (const auto& [name, contents] : after) {
        EXPECT_TRUE(left.contains(name) ? left.at(name) == contents || left.at(name) == before.at(name)
                                        : !has_adapter || !name.starts_with("primtune/"))
            << name;
      }
      ASSERT_TRUE(exits(generate("{}"), 0));
      EXPECT_TRUE(tree("generated") == after) << header;
    }
  }
  EXPECT_GT(kills, after.size());
}

// Four seeds of 25 kills, so that they can run side by side.
class RandomKills : public Interruption, public ::testing::WithParamInterface<int> {
protected:
  [[nodiscard]] static Strings search() {
    return split("--only rle.i16.i32 --jobs 2 --set threads=64,96,128,192,256 --set items=7..15,17..31 "
                 "--set load=direct,vectorize,warp_transpose --set modifier=default,cs --set scan=warp_scans "
                 "--set delay=none,fixed --set delay_ns=240 --set l2_ns=480,960 --seed " +
                     std::to_string(GetParam()),
                 ' ');
  }

  [[nodiscard]] static std::string replayed() {
    return R"({"log": "log", "landscape": ")" + source_path("tests/landscapes/rle.i16.i32.txt").string() + "\"}";
  }

  // Each trial, without the time at which it was made.
  [[nodiscard]] std::multiset<std::string> measured() const {
    std::multiset<std::string> all;
    for (const auto& [provenance, trial] : Store(path("primtune.db"), Store::Mode::create).trials("rle.i16.i32")) {
      all.insert(join({trial.form, name_of(trial.stage), trial.policy, std::to_string(trial.score)}, " "));
    }
    return all;
  }

  void start_afresh() const {
    for (const char* name : {"primtune.db", "generated", "fake-cache", "log"}) {
      fs::remove_all(path(name));
    }
  }
};

TEST_P(RandomKills, EndInTheTrialsAndHeadersOfAnUnbrokenRun) {
  // The seeds take the same paths, so one is enough for the sanitizers.
  if (GetParam() != 0) {
    use_plain_programs();
  }
  ASSERT_EQ(start(search(), replayed()).wait(), 0) << read_file(path("err"));
  const FileTree headers = tree("generated");
  ASSERT_THAT(headers.at("primtune/tuning_run_length_encode.cuh"), HasSubstr("template <> struct sm90_tuning<"));
  const std::multiset<std::string> unbroken = measured();
  const std::size_t all_jobs = jobs().size();

  std::mt19937 random(static_cast<unsigned>(GetParam()));
  for (int kills = 0; kills < 25;) {
    start_afresh();
    const int kills_before = kills;
    for (int status = -1; status != 0;) {
      // A moment is some jobs on and then a delay, so that they spread over a run however fast the machine is.
      const std::size_t more_jobs = random() % 4 == 0 ? 0 : random() % (all_jobs / 3);
      const std::chrono::microseconds delay(random() % (more_jobs == 0 ? 200'000 : 30'000));
      const std::size_t moment =
          std::min(jobs().size() + more_jobs, all_jobs + static_cast<std::size_t>(kills - kills_before));
      Forked run = start(search(), replayed());
      if (kills < 25) {
        ASSERT_TRUE(eventually([&] { return jobs().size() >= moment || run.has_ended(); }));
        std::this_thread::sleep_for(delay);
        run.signal(SIGKILL);
      }
      status = run.wait();
      ASSERT_TRUE(status == 0 || status == 128 + SIGKILL) << read_file(path("err"));
      kills += status == 0 ? 0 : 1;
      ASSERT_TRUE(all_processes_end());
    }
    EXPECT_EQ(measured(), unbroken);
    EXPECT_TRUE(tree("generated") == headers);
    // A kill costs only the jobs that were not yet committed: at most one for each thread that measures.
    EXPECT_LE(jobs().size(), all_jobs + (5 * static_cast<std::size_t>(kills - kills_before)));
  }
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomKills, ::testing::Range(0, 4));

} // namespace
} // namespace primtune::testing
