// Faults on a real GPU. tests/end_to_end has what a search makes of them.
#include "db/store.hpp"
#include "gpu/on_a_gpu.hpp"
#include "measure/bench_process.hpp"
#include "unit/error_of.hpp"

#include <iostream>

namespace primtune::testing {
namespace {

class GpuFaults : public Gpu {
protected:
  static Strings measuring_worker() { return {build_path("primtune"), "--measure-worker"}; }

  // As another program would.
  std::vector<DeviceMemory> take_all_memory_but(std::uint64_t bytes_left) {
    std::vector<DeviceMemory> taken;
    for (std::uint64_t piece = std::uint64_t{1} << 30U; piece >= (std::uint64_t{1} << 24U);) {
      if (DeviceMemory memory = device_->info().free_bytes >= bytes_left + piece ? device_->allocate(piece) : nullptr) {
        taken.push_back(std::move(memory));
      } else {
        piece /= 2;
      }
    }
    return taken;
  }
};

TEST_F(GpuFaults, AKernelThatOutlastsTheTimeLimitCostsOnlyItsWorker) {
  ASSERT_TRUE(exits(
      run({builder_->toolchain().driver, "-arch=" + device_->info().arch.name(), "-shared", "-Xcompiler=-fPIC", "-I",
           source_path("kernels/harness"), source_path("tests/gpu/programs/stuck_call.cu"), "-o", "stuck.so"}),
      0));
  const Job sound = stock_job("scan.i32.sum", Effort::screen);
  Job stuck = sound;
  stuck.challenger = {.path = path("stuck.so"), .policy = "stuck", .tile = sound.challenger.tile};

  BenchProcess bench(measuring_worker(), Seconds(4));
  ASSERT_EQ(bench.measure(sound).outcome, Outcome::measured);
  const Clock::time_point started = Clock::now();
  // Had the worker been waited for, this would be wrong output: the call writes nothing.
  const Measurement measurement = bench.measure(stuck);
  std::cout << "gave up after " << Seconds(Clock::now() - started).count() << " s\n";
  EXPECT_EQ(measurement.outcome, Outcome::timeout) << measurement.detail;

  const Measurement next = bench.measure(sound);
  EXPECT_EQ(next.outcome, Outcome::measured) << next.detail;
  EXPECT_EQ(next.samples.size(), sound.cells.size());
}

TEST_F(GpuFaults, MemoryThatRunsOutIsAnErrorOfTheEnvironmentAndPasses) {
  const Job job = stock_job("rbk.i64.i64.sum", Effort::confirm);
  BenchProcess bench(measuring_worker(), Seconds(60));
  bench.describe();
  {
    const std::vector<DeviceMemory> taken = take_all_memory_but(std::uint64_t{256} << 20U);
    EXPECT_THAT(error_of([&] { bench.measure(job); }, ExitStatus::missing_environment),
                ::testing::ContainsRegex("no room|out of memory"));
  }
  const Measurement measurement = bench.measure(job);
  EXPECT_EQ(measurement.outcome, Outcome::measured) << measurement.detail;
}

TEST_F(GpuFaults, TuningShrinksItsCellsToTheMemoryThatIsLeft) {
  const std::vector<DeviceMemory> taken = take_all_memory_but(std::uint64_t{3} << 30U);
  const Ran ran = primtune(split("--only scan.i32.sum --search grid --set threads=256 --set items=15 --set load=direct "
                                 "--set modifier=default --set scan=warp_scans --set store=direct --set delay=none "
                                 "--set l2_ns=450",
                                 ' '));
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("cells are cut"));
  const std::vector<Sourced<Trial>> trials = Store(path("primtune.db"), Store::Mode::existing).trials("scan.i32.sum");
  ASSERT_GE(trials.size(), 2U);
  for (const auto& [provenance, trial] : trials) {
    EXPECT_EQ(trial.outcome, Outcome::measured) << trial.policy << ": " << trial.detail;
  }
}

} // namespace
} // namespace primtune::testing
