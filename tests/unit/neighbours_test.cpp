#include "measure/guarded_bench.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

#include <thread>

namespace primtune::testing {
namespace {

using ::testing::ElementsAre;

Neighbours after_spins(const std::vector<std::int64_t>& gaps_ns) {
  std::size_t next = 0;
  return {0, collect_gaps([&] { return gaps_ns.at(next++); })};
}

TEST(Gaps, OnlyOneThatRepeatsIsTimeSlicing) {
  EXPECT_EQ(after_spins({1024}).describe(), "");
  EXPECT_EQ(after_spins({150'000}).describe(), "");
  EXPECT_EQ(after_spins({9'000'000, 32}).describe(), "");
  EXPECT_EQ(after_spins({9'000'000, 9'000'000, 32}).describe(), "");
  EXPECT_THAT(after_spins({300'000, 2'100'000, 300'000}).describe(), HasSubstr("up to 2.1 ms"));
}

TEST(ProcessLists, AreCountedBeyondOurOwnWhateverTheIds) {
  EXPECT_EQ(count_other_processes({}, {}), 0);
  EXPECT_EQ(count_other_processes({7}, {7}), 0);
  EXPECT_EQ(count_other_processes({0, 0}, {}), 1);
  EXPECT_EQ(count_other_processes({7, 8}, {8, 9}), 2);
}

// Each look takes a letter of the script, whose last one repeats: alone, idle or busy. Samples hold their job's number.
class ScriptedBench final : public Bench {
public:
  explicit ScriptedBench(std::string script) : script_(std::move(script)) {}

  DeviceInfo describe() override { return {.copy_rate = static_cast<std::uint64_t>(++jobs)}; }

  Measurement measure(const Job& job) override {
    on_job(job);
    return ++jobs == hung_job ? Measurement{Outcome::timeout} : Measurement{.samples = {{.challenger = {jobs}}}};
  }

  Neighbours look_for_neighbours(const std::string& /*harness*/) override {
    const char seen = script_[std::min(looks++, script_.size() - 1)];
    return {seen == 'a' ? 0 : 1, collect_gaps([&] { return seen == 'b' ? 2'000'000 : 32; })};
  }

  std::size_t looks = 0;
  int jobs = 0;
  int hung_job = 0;
  std::function<void(const Job&)> on_job = [](const Job& /*job*/) {};

private:
  std::string script_;
};

class Guard : public ::testing::Test {
protected:
  GuardedBench guard(Bench& inner, Seconds between_looks, Seconds patience = Seconds(600)) {
    return {inner, "", {patience, between_looks, {}}, [this](const std::string& text) { reports_.push_back(text); }};
  }

  static std::int64_t job_number(Bench& bench) { return bench.measure({}).samples.at(0).challenger.at(0); }

  static constexpr Seconds always{0};
  static constexpr Seconds seldom{600};
  Strings reports_;
};

TEST_F(Guard, AloneItLooksAtTheStartAndSaysNothing) {
  ScriptedBench inner("a");
  {
    GuardedBench bench = guard(inner, seldom);
    EXPECT_EQ(job_number(bench), 1);
    EXPECT_EQ(job_number(bench), 2);
  }
  EXPECT_EQ(inner.looks, 1U);
  EXPECT_EQ(reports_, Strings{});
}

TEST_F(Guard, WaitingJobsRunByTheirTurnsAndThenAsTheyCame) {
  ScriptedBench inner("a");
  GuardedBench bench = guard(inner, seldom);
  Strings order;
  std::vector<std::jthread> callers;
  inner.on_job = [&](const Job& job) {
    order.push_back(job.workload);
    if (order.size() > 1) {
      return;
    }
    for (const Job& next : {Job{.workload = "late", .turn = 2}, Job{.workload = "early", .turn = 1},
                            Job{.workload = "last", .turn = 2}}) {
      callers.emplace_back([&bench, next] { bench.measure(next); });
      while (bench.queue_length() < callers.size()) {
        std::this_thread::yield();
      }
    }
  };
  bench.measure({.workload = "running", .turn = 3});
  callers.clear();
  EXPECT_THAT(order, ElementsAre("running", "early", "late", "last"));
}

TEST_F(Guard, AnIdleProcessIsOnlyReported) {
  ScriptedBench inner("ai");
  {
    GuardedBench bench = guard(inner, always);
    EXPECT_EQ(job_number(bench), 1);
    EXPECT_EQ(job_number(bench), 2);
  }
  EXPECT_THAT(reports_, ElementsAre(HasSubstr("seems idle"), HasSubstr("never seen using it")));
}

TEST_F(Guard, DisturbedSamplesAreTakenAgain) {
  ScriptedBench inner("abbabaa");
  {
    GuardedBench bench = guard(inner, always);
    EXPECT_EQ(job_number(bench), 3);
  }
  EXPECT_THAT(reports_, ElementsAre(HasSubstr("is using the GPU"), HasSubstr("2 measurement(s) were taken again")));
}

TEST_F(Guard, ADisturbedCopyRateIsTakenAgain) {
  ScriptedBench inner("aba");
  EXPECT_EQ(guard(inner, seldom).describe().copy_rate, 2U);
}

TEST_F(Guard, AfterASightingEveryJobIsWatched) {
  ScriptedBench inner("baaba");
  GuardedBench bench = guard(inner, seldom);
  EXPECT_EQ(job_number(bench), 1);
  EXPECT_EQ(job_number(bench), 3);
}

TEST_F(Guard, ATimeoutIsTheVariantsOnlyIfItWasAlone) {
  ScriptedBench shared("aba");
  ScriptedBench alone("a");
  shared.hung_job = alone.hung_job = 1;
  EXPECT_EQ(guard(shared, seldom).measure({}).outcome, Outcome::measured);
  EXPECT_EQ(guard(alone, seldom).measure({}).outcome, Outcome::timeout);
}

TEST_F(Guard, AGpuThatStaysSharedFailsEveryCaller) {
  ScriptedBench inner("ab");
  GuardedBench bench = guard(inner, always, Seconds(0.01));
  for (int caller = 0; caller < 2; ++caller) {
    EXPECT_THAT(error_of([&] { bench.measure({}); }, ExitStatus::missing_environment), HasSubstr("kept using"));
  }
  EXPECT_EQ(inner.jobs, 1);
}

} // namespace
} // namespace primtune::testing
