#include "db/store.hpp"
#include "gpu/on_a_gpu.hpp"
#include "measure/bench_process.hpp"

#include <future>
#include <iostream>
#include <thread>

namespace primtune::testing {
namespace {

// Looks for neighbours again and again, prints what it saw, and returns the number of alarms.
int count_alarms(Bench& bench, const std::string& harness, int looks) {
  int alarms = 0;
  int listed = bench.look_for_neighbours(harness).listed; // this one also loads NVML
  std::vector<std::int64_t> gaps;
  const Clock::time_point started = Clock::now();
  for (int i = 0; i < looks; ++i) {
    const Neighbours neighbours = bench.look_for_neighbours(harness);
    alarms += neighbours.is_time_slicing() ? 1 : 0;
    listed = std::max(listed, neighbours.listed);
    gaps.insert(gaps.end(), neighbours.gaps_ns.begin(), neighbours.gaps_ns.end());
  }
  const Seconds each = (Clock::now() - started) / looks;
  std::ranges::sort(gaps);
  std::cout << fmt::format("{} alarms in {} looks of {:.1f} ms; {} other processes listed; gaps of {} spins: "
                           "least {} ns, median {} ns, most {} ns\n",
                           alarms, looks, each.count() * 1e3, listed, gaps.size(), gaps.front(), gaps[gaps.size() / 2],
                           gaps.back());
  return alarms;
}

TEST_F(Gpu, NoNeighbourIsSeenWhenAloneEvenWithEveryCoreBusy) {
  const std::string harness = builder_->harness();
  const auto bench = make_device_bench(std::move(device_));
  std::vector<std::jthread> spinners(std::thread::hardware_concurrency());
  for (std::jthread& spinner : spinners) {
    spinner = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    });
  }
  EXPECT_EQ(count_alarms(*bench, harness, 200), 0);
}

TEST_F(Gpu, ANeighbourRaisesTheAlarmOnlyWhileItWorks) {
  Job job = stock_job("scan.i32.sum", Effort::confirm);
  job.cells = {std::ranges::max(job.cells, {}, &Cell::items)};
  job.cells.front().rounds = 1;
  BenchProcess neighbour({build_path("primtune"), "--measure-worker"}, Seconds(60));
  ASSERT_EQ(neighbour.measure(job).outcome, Outcome::measured);
  const auto bench = make_device_bench(std::move(device_));
  EXPECT_EQ(count_alarms(*bench, job.harness, 20), 0);

  job.cells.front().rounds = 200;
  const Clock::time_point until = Clock::now() + std::chrono::seconds(2);
  auto working = std::async(std::launch::async, [&] {
    while (Clock::now() < until) {
      neighbour.measure(job);
    }
  });
  EXPECT_GT(count_alarms(*bench, job.harness, 20), 10);
  working.get();
  EXPECT_EQ(count_alarms(*bench, job.harness, 20), 0);
}

TEST_F(Gpu, CubsFaultyNonTrivialRunsAreCaughtAndTheSearchGoesOn) {
  if (builder_->series() != 300) {
    GTEST_SKIP() << "these faults are known in CCCL 3.0";
  }
  ASSERT_TRUE(exits(primtune({"--only", "ntr.i32.i32",     "--search", "grid",
                              "--set",  "threads=64,128",  "--set",    "items=15,16,32,33",
                              "--set",  "load=direct",     "--set",    "modifier=default",
                              "--set",  "scan=warp_scans", "--set",    "time_slicing=false",
                              "--set",  "delay=none",      "--set",    "l2_ns=450"}),
                    0));
  int faulty = 0;
  int sound = 0;
  for (const auto& [provenance, trial] : Store(path("primtune.db"), Store::Mode::existing).trials("ntr.i32.i32")) {
    if (trial.stage == Stage::screen) {
      const bool is_faulty = occurrences(trial.policy, "items=16") + occurrences(trial.policy, "items=32") > 0;
      std::cout << trial.policy << ": " << name_of(trial.outcome) << " " << trial.detail << "\n";
      ++(is_faulty ? faulty : sound);
      EXPECT_EQ(trial.outcome == Outcome::wrong_output || trial.outcome == Outcome::crash, is_faulty) << trial.policy;
    }
  }
  EXPECT_EQ(faulty, 4);
  EXPECT_EQ(sound, 4);
}

TEST_F(Gpu, EveryDelayConstructorRunsOnAWorkloadOutsideTheSuite) {
  ASSERT_TRUE(exits(primtune({"--only", "rbk.u8.f16.min", "--search", "grid", "--set", "threads=128", "--set",
                              "items=15", "--set", "load=direct", "--set", "modifier=default", "--set",
                              "scan=warp_scans", "--set", "delay_ns=200", "--set", "l2_ns=300"}),
                    0));
  std::map<Stage, int> measured;
  for (const auto& [provenance, trial] : Store(path("primtune.db"), Store::Mode::existing).trials("rbk.u8.f16.min")) {
    EXPECT_EQ(trial.outcome, Outcome::measured) << trial.policy << ": " << trial.detail;
    ++measured[trial.stage];
  }
  EXPECT_EQ(measured[Stage::sweep], 8);
  EXPECT_EQ(measured[Stage::race], 8);
}

class Sm90 : public Gpu {
protected:
  void SetUp() override {
    Gpu::SetUp();
    if (!IsSkipped() && info_.arch != Arch{90}) {
      GTEST_SKIP() << "the shipped rows are for sm_90";
    }
  }

  void expect_agreement(const fs::path& headers) {
    compile_tuned_and_stock(headers, {"-arch=sm_90"});
    ASSERT_TRUE(exits(nvcc("compare.cu", {"-arch=sm_90", "tuned.o", "stock.o"}, "tuned_first"), 0));
    ASSERT_TRUE(exits(nvcc("compare.cu", {"-arch=sm_90", "stock.o", "tuned.o"}, "stock_first"), 0));
    EXPECT_THAT(read_file(path("tuned.o")), HasSubstr("8primtune"));
    for (const std::string program : {"./tuned_first", "./stock_first"}) {
      const Ran ran = run({program});
      std::cout << ran.out;
      EXPECT_TRUE(exits(ran, 0)) << program;
    }
  }
};

// CUB's scan is the same machine code on CCCL 3.0 and 3.1, and another on 3.4.
TEST_F(Sm90, AnotherCcclIsTimedOnlyWhereItsMachineCodeDiffers) {
  ASSERT_TRUE(exits(primtune({"import", source_path("db/results/sm_90.json")}), 0));
  sqlite::Connection connection(path("primtune.db"), true);
  sqlite::Statement(connection, "DELETE FROM decisions WHERE provenance IN "
                                "(SELECT id FROM provenances WHERE library NOT LIKE '3.2.%')")
      .step();
  const auto notes_on = [&](const std::string& version) {
    const Ran ran = primtune({"--confirm-only", "--only", "scan.i32.sum", "--cccl", build_path("cccl/" + version)});
    EXPECT_TRUE(exits(ran, 0));
    return ran.err;
  };
  EXPECT_THAT(notes_on("3.0"), Not(HasSubstr("not timed again")));
  EXPECT_THAT(notes_on("3.1"), HasSubstr("4 row(s) were checked but not timed again"));
  EXPECT_THAT(notes_on("3.4"), Not(HasSubstr("not timed again")));
}

TEST_F(Sm90, ATunedAndAStockTranslationUnitAgreeInBothLinkOrders) { expect_agreement(source_path("generated")); }

// Tiles far smaller than stock's need more temporary storage, so any mixing of the two would fail.
TEST_F(Sm90, TheyAgreeWithRowsOfTinyTilesToo) {
  generate(on_every_cccl(taken_rows()));
  expect_agreement(path("generated"));
}

TEST_F(Sm90, VerifyFailsARowThatIsSlowerThanStock) {
  generate(on_every_cccl({taken_rows().front()}));
  const Ran ran = primtune({"verify"});
  EXPECT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.out, HasSubstr("slower than stock"));
}

} // namespace
} // namespace primtune::testing
