// The check that sums repeat, around kernels that fold their tiles in one order or in changing ones.
#include "host_gpu/device_code.hpp"
#include "measure/bench.hpp"
#include "measure/gpu_access.hpp"
#include "measure/panel_jobs.hpp"
#include "measure/worker/fixture.hpp"
#include "measure/worker/repeats.hpp"
#include "model/panel.hpp"
#include "model/workload_names.hpp"
#include "support/jit_program.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace primtune::testing {
namespace {

constexpr std::string_view small_tiles =
    "native threads=64 items=4 steps=1 entry_bytes=32 first_pause_ns=0 pause_ns=50";

// A right scan. If its order varies, every other run adds up the earlier tiles from the last to the first.
template <class T> void scan_by_tiles(const T* in, T* out, std::uint64_t items, bool is_reversed) {
  constexpr std::uint64_t tile = 256;
  std::vector<T> totals;
  for (std::uint64_t start = 0; start < items; start += tile) {
    const T before = is_reversed ? std::accumulate(totals.rbegin(), totals.rend(), T{})
                                 : std::accumulate(totals.begin(), totals.end(), T{});
    T total{};
    for (std::uint64_t i = start; i < std::min(items, start + tile); ++i) {
      total += in[i];
      out[i] = before + total;
    }
    totals.push_back(total);
  }
}

template <class T> HostKernels scan_in_order(bool varies) {
  const auto run = [varies, runs = std::make_shared<int>()](Grid /*grid*/, Buffers buffers, std::uint64_t items,
                                                            void* /*entries*/, unsigned tiles_to_clear) {
    if (tiles_to_clear == 0) {
      scan_by_tiles(reinterpret_cast<const T*>(buffers[0]), reinterpret_cast<T*>(buffers[1]), items,
                    varies && ++*runs % 2 == 0);
    }
  };
  return {{"main_v", on_whole_grid<Buffers, std::uint64_t, void*, unsigned>(run)}};
}

// A row as confirmation has it, but with a module in the place of the library. Its panel's calls are named by path.
Job job_for_row(const std::string& name, const std::string& text) {
  const Call call = Call::first_of(parse_workload(name));
  const Row row = parse_row(call.workload, text);
  Program program = library_program({}, 0, call, row);
  const Program module = jit_program(parse_row(call.workload, std::string(small_tiles)).classes.front().candidate);
  const auto make_a_module = [&](Program& each) {
    each.path = each.is_only_repeated ? "rounding" : "variant";
    std::tie(each.launches, each.implementation, each.values) =
        std::tie(module.launches, module.implementation, module.values);
  };
  make_a_module(program);
  std::ranges::for_each(program.rest_of_panel, make_a_module);
  return {name, call.workload.operation, call.layout(), call.form.index, "harness", "fixture", program, program, 9'001};
}

template <class T> Measurement check_on(const Job& job, const HostKernels& variant, const HostKernels& rounding = {}) {
  const auto bench = make_device_bench(
      std::make_unique<HostDevice>(std::map<std::string, HostKernels>{{"harness", host_harness()},
                                                                      {"fixture", host_fixture<scan_model<T, sum>>()},
                                                                      {"variant", variant},
                                                                      {"rounding", rounding}}));
  return measure_panel(job, [&](const Job& part) { return bench->measure(part); });
}

TEST(Repeats, AKernelWhoseOrderVariesIsRefusedAndAFixedOnePasses) {
  const Job job = job_for_row("native_scan.f32.sum", std::string(small_tiles));
  EXPECT_EQ(check_on<f32>(job, scan_in_order<f32>(false)).detail, "");
  const Measurement varying = check_on<f32>(job, scan_in_order<f32>(true));
  EXPECT_EQ(varying.outcome, Outcome::wrong_output);
  EXPECT_EQ(varying.detail, "sums that round differ from run to run, with 9001 items");

  // Exact sums hide it, so it is right by the reference.
  Job without_a_promise = job;
  without_a_promise.challenger.classes.front().repeats = false;
  EXPECT_EQ(check_on<f32>(without_a_promise, scan_in_order<f32>(true)).detail, "");
}

TEST(Repeats, AClassRowIsCheckedOnAStandInThatRoundsAndHasNoCells) {
  Job job = job_for_row("native_scan.any64.any", std::string(small_tiles));
  job.cells = {{1000, 0, 1, 1}};
  EXPECT_EQ(check_on<u64>(job, scan_in_order<u64>(true), scan_in_order<f64>(false)).detail, "");
  EXPECT_EQ(check_on<u64>(job, scan_in_order<u64>(true), scan_in_order<f64>(true)).detail,
            "sums that round differ from run to run, with 9001 items, in the call 'rounding'");

  const Call call = Call::first_of(parse_workload("native_sbk.any16.any256.any"));
  EXPECT_THAT(panel_of(call, Effort::confirm).back().template_arguments(),
              ::testing::StartsWith("stand_in<any16, work::numbers>, record<f64, 4>, sum, inclusive"));
  EXPECT_EQ(std::ranges::count(cells_of(call, Effort::confirm, full_size), "rounding", &Cell::condition), 0);
}

TEST(Repeats, EachClassThatPromisesIsRunAtASizeOfItsOwnAndNoOtherIs) {
  const auto inputs = [](const std::string& name) {
    Job job = job_for_row(name, fmt::format("{0}; from=4096 stock; from=16777216 {0}", small_tiles));
    job.check_items = large_check_size(Effort::confirm, full_size);
    return mapped(repeated_inputs(job), [](const Cell& cell) { return std::pair(cell.items, cell.max_run); });
  };
  using Inputs = std::vector<std::pair<std::uint64_t, int>>;
  EXPECT_EQ(inputs("native_scan.f64.sum"), (Inputs{{4095, 0}, {16777216, 0}}));
  EXPECT_EQ(inputs("native_rbk.i32.f32.sum"), (Inputs{{4095, 0}, {4095, 32768}, {16777216, 0}, {16777216, 32768}}));
  EXPECT_EQ(inputs("native_scan.i32.sum"), Inputs{});
  EXPECT_EQ(inputs("native_scan.f32.max"), Inputs{});
}

template <class T> void expect_sums_to_round(const std::string& type) {
  const Job job = job_for_row("native_scan.f32.sum", std::string(small_tiles));
  HostDevice device(std::map<std::string, HostKernels>{{"fixture", {}}});
  Workspace workspace(device);
  std::vector<T> values(40'000);
  Fixture(workspace, job).fill_to_round(reinterpret_cast<std::byte*>(values.data()), values.size(), {member_of(type)});
  const auto add = [](T left, T right) {
    return static_cast<T>(static_cast<double>(left) + static_cast<double>(right));
  };
  std::size_t regrouped = 0;
  for (std::size_t i = 2; i < values.size(); ++i) {
    const double size = std::abs(static_cast<double>(values[i]));
    ASSERT_TRUE(size >= 0x1p-8 && size < 0x1p-4) << type << ' ' << i;
    const T one_way = add(add(values[i - 2], values[i - 1]), values[i]);
    const T other_way = add(values[i - 2], add(values[i - 1], values[i]));
    regrouped += static_cast<double>(one_way) != static_cast<double>(other_way) ? 1U : 0U;
  }
  EXPECT_GT(regrouped, values.size() / 5) << type;
}

TEST(Repeats, EvenThreeItemsOfTheInputOftenSumDifferentlyInAnotherOrder) {
  expect_sums_to_round<f16>("f16");
  expect_sums_to_round<bf16>("bf16");
  expect_sums_to_round<f32>("f32");
  expect_sums_to_round<f64>("f64");
}

} // namespace
} // namespace primtune::testing
