// What every Device must do.
#include "base/shared_library.hpp"
#include "gpu/on_a_gpu.hpp"
#include "measure/gpu_access.hpp"
#include "measure/worker/fixture.hpp"
#include "measure/worker/placement.hpp"
#include "platforms/cuda/platform.hpp"
#include "platforms/rocm/platform.hpp"
#include "search/comparison.hpp"

#include <bit>
#include <csignal>
#include <iostream>
#include <numeric>
#include <thread>

namespace primtune::testing {
namespace {

class Conformance : public Gpu, public ::testing::WithParamInterface<std::string> {
protected:
  [[nodiscard]] std::unique_ptr<Device> open() const override {
    if (GetParam() == "hip_on_nvidia") {
      const SharedLibrary library(build_path("tests/libhip_on_nvidia.so"));
      return std::unique_ptr<Device>(library.find<Device*()>("open_hip_on_nvidia")());
    }
    return GetParam() == "cuda" ? open_cuda_device() : open_hip_device();
  }

  // Where AMD's kernel driver is loaded, a skip would pass for a check.
  [[nodiscard]] bool must_open() const override { return GetParam() == "hip" && fs::exists("/dev/kfd"); }

  std::unique_ptr<Module> load_test_kernels() {
    return device_->load(
        builder_->required_module(read_file(source_path("tests/gpu/kernels.cuh")), "the test's kernel").path);
  }
};

TEST_P(Conformance, ItDescribesItself) {
  const Device::Limits limits = device_->limits();
  std::cout << fmt::format("{} ({}), {} multiprocessors, {} MiB of cache\n", info_.card, info_.arch.name(),
                           limits.multiprocessors, limits.cache_bytes >> 20U);
  EXPECT_FALSE(info_.card.empty());
  EXPECT_EQ(info_.uuid.size(), 32);
  EXPECT_GT(info_.free_bytes, 1U << 30U);
  EXPECT_GE(limits.cache_bytes, 1U << 20U);
  EXPECT_GT(limits.multiprocessors, 0);
  EXPECT_THAT(limits.warp_size, ::testing::AnyOf(32, 64));
}

TEST_P(Conformance, MemoryIsFilledCopiedAndReadInOrder) {
  const DeviceMemory memory = device_->allocate(16);
  device_->fill(memory.get(), 7, 16);
  device_->upload(memory.get() + 1, "ab", 2);
  device_->copy(memory.get() + 5, memory.get(), 3);
  EXPECT_THAT(download<char>(memory.get(), 9), ::testing::ElementsAre(7, 'a', 'b', 7, 7, 7, 'a', 'b', 7));
}

TEST_P(Conformance, RunningOutOfMemoryIsNoFault) {
  EXPECT_EQ(device_->allocate(std::uint64_t{1} << 42U), nullptr);
  // Three of these do not fit together, so each must have been freed.
  for (int i = 0; i < 3; ++i) {
    EXPECT_NE(device_->allocate(info_.free_bytes / 5 * 2), nullptr);
  }
}

TEST_P(Conformance, AKernelGetsItsGridItsArgumentsAndItsGlobals) {
  const auto module = load_test_kernels();
  const DeviceMemory memory = device_->allocate(192 * sizeof(long long));
  std::byte* out = memory.get();
  char narrow = 3;
  long long wide = 1LL << 40U;
  std::array<void*, 3> arguments{&narrow, static_cast<void*>(&out), &wide};
  module->set_global("addend", std::array{500});
  module->launch("write_sums", {3, 64}, arguments);
  std::vector<long long> expected(192);
  std::iota(expected.begin(), expected.end(), wide + 503);
  EXPECT_EQ(download<long long>(out, expected.size()), expected);
}

TEST_P(Conformance, TheFlagHoldsTheStreamAndTheMarksTimeIt) {
  const auto harness = device_->load(builder_->harness());
  const Device::Flag flag = device_->flag();
  *flag.host = 1;
  harness->launch_with("primtune_hold", {}, HoldCall{flag.device, 0}); // to load it
  *flag.host = 0;
  device_->mark(0);
  harness->launch_with("primtune_hold", {}, HoldCall{flag.device, 5'000'000'000});
  device_->mark(1);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  *flag.host = 1;
  EXPECT_NEAR(static_cast<double>(device_->nanoseconds_between(0, 1)), 2e8, 1e8);
}

// In a process of its own, since a fault ruins the context, and on AMD ends the process.
TEST_P(Conformance, AnIllegalAddressIsTheKernelsFault) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto fault = [&] {
    const auto module = load_test_kernels();
    const DeviceMemory memory = device_->allocate(1);
    try {
      module->launch_with("write_to", {}, std::bit_cast<int*>(std::uintptr_t{8}));
      download<char>(memory.get(), 1);
    } catch (const KernelFault& caught) {
      std::_Exit(caught.outcome() == Outcome::crash ? 42 : 1);
    }
  };
  const auto is_a_crash = [&](int status) {
    return ::testing::ExitedWithCode(42)(status) || (GetParam() == "hip" && ::testing::KilledBySignal(SIGABRT)(status));
  };
  EXPECT_EXIT(fault(), is_a_crash, "");
}

TEST_P(Conformance, TheReferenceEqualsAPlainLoopOnTheHost) {
  constexpr std::size_t items = 300'007;
  const Job job = stock_job("rbk.i32.i64.sum", Effort::screen);
  Workspace workspace(*device_);
  const Placement placement(job.layout, {items});
  const Workspace::Block block = workspace.block("test", placement.total_bytes());
  Buffers buffers{};
  placement.point(buffers, block.memory.get());
  const Fixture fixture(workspace, job);

  for (const int max_run : {0, 1, 16}) {
    fixture.fill_inputs(buffers, {items, max_run});
    fixture.write_reference(buffers, {items});
    const auto keys = download<int>(buffers[0], items);
    const auto values = download<std::uint64_t>(buffers[1], items);
    std::vector<int> unique;
    std::vector<std::uint64_t> sums;
    std::vector<std::size_t> lengths;
    for (std::size_t i = 0; i < items; ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        unique.push_back(keys[i]);
        sums.push_back(0);
        lengths.push_back(0);
      }
      sums.back() += values[i];
      ++lengths.back();
    }
    EXPECT_EQ(std::ranges::max(lengths), max_run == 0 ? items : static_cast<std::size_t>(max_run));
    ASSERT_EQ(download<unsigned>(buffers[4], 1).front(), unique.size());
    EXPECT_TRUE(download<int>(buffers[2], unique.size()) == unique);
    EXPECT_TRUE(download<std::uint64_t>(buffers[3], sums.size()) == sums);
  }
}

TEST_P(Conformance, TheCheckCatchesEachKindOfFault) {
  Job sound = stock_job("scan.f32.sum", Effort::screen);
  sound.cells.clear();
  const auto check = [&](const Job& job) { return make_device_bench(open())->measure(job); };
  EXPECT_EQ(check(sound).outcome, Outcome::measured);

  Job other_answer = sound;
  other_answer.form = 1;
  EXPECT_THAT(check(other_answer).detail, HasSubstr("output, with 1 items"));

  Job last_tile_dropped = sound;
  last_tile_dropped.challenger.tile += 1;
  EXPECT_EQ(check(last_tile_dropped).outcome, Outcome::wrong_output);

  Job other_operator = sound;
  other_operator.challenger = stock_job("scan.f32.max", Effort::screen).challenger;
  EXPECT_EQ(check(other_operator).outcome, Outcome::wrong_output);
}

TEST_P(Conformance, AKernelTiesWithItself) {
  const Job job = stock_job("rle.i32.i32", Effort::confirm);
  const auto bench = make_device_bench(std::move(device_));
  const double copy_rate = static_cast<double>(bench->describe().copy_rate);
  const Comparison comparison = compare(measure_until_clear(*bench, job, default_max_regression).samples);

  std::cout << "score " << comparison.score << " (" << comparison.low << " to " << comparison.high << "), worst cell "
            << comparison.worst_cell().speedup << "\n";
  EXPECT_NEAR(comparison.score, 1, 0.01);
  EXPECT_EQ(refutation(comparison, default_max_regression), std::nullopt);
  // A warm cache, or a timer that missed the work, would show as a rate above a copy's.
  for (const CellComparison& cell : comparison.cells) {
    EXPECT_LT(cell.bytes * 1e9 / cell.baseline_ns, copy_rate) << cell.cell.name();
  }
  EXPECT_GT(comparison.top_rate(false), 0.2 * copy_rate);
}

// The library's own policy, in the JIT build and through the public API, passes the whole check.
TEST_P(Conformance, StockIsRightInEachOperation) {
  const auto bench = make_device_bench(open());
  for (const std::string name : {"scan.i8.sum", "scan.f64.max", "rle.i16.i64", "rbk.i64.f16.sum"}) {
    Job job = stock_job(name, Effort::screen);
    job.cells.clear();
    const Measurement measurement = bench->measure(job);
    EXPECT_EQ(measurement.outcome, Outcome::measured) << name << ": " << measurement.detail;
  }
  if (builder_->has_driver()) {
    const Workload workload = parse_workload("rle.i16.i64", builder_->family());
    const Build library = builder_->consumer({Call::first_of(workload)}, {});
    Job job = stock_job(workload.name(), Effort::screen);
    job.challenger =
        library_program(library, 0, Call::first_of(workload), Row::of(builder_->stock(workload).candidate));
    const Measurement measurement = bench->measure(job);
    ASSERT_EQ(measurement.outcome, Outcome::measured) << measurement.detail;
    EXPECT_NEAR(compare(measurement.samples).score, 1, 0.25);
  }
}

INSTANTIATE_TEST_SUITE_P(Devices, Conformance, ::testing::Values("cuda", "hip", "hip_on_nvidia"),
                         [](const auto& device) { return device.param; });

} // namespace
} // namespace primtune::testing
