// The real check, timer, launch plans and references, around kernels that the host can run.
#include "host_gpu/device_code.hpp"
#include "host_gpu/plain_kernels.hpp"
#include "measure/bench.hpp"
#include "model/inputs/segments.hpp"
#include "model/workload_names.hpp"
#include "support/jit_program.hpp"

#include <gmock/gmock.h>

namespace primtune::testing {
namespace {

using ::testing::HasSubstr;

struct OnTheHost {
  HostKernels fixture;
  std::function<HostKernels(Planted)> kernels;
};

const std::map<std::string, OnTheHost>& on_the_host() {
  static constexpr auto larger = [](auto left, auto right) { return std::max(left, right); };
  // Through float, which is exact where the inputs are.
  static constexpr auto add_halves = [](bf16 left, bf16 right) {
    return static_cast<bf16>(static_cast<float>(left) + static_cast<float>(right));
  };
  static const std::map<std::string, OnTheHost> workloads{
      {"sbk.i64.u32.sum", {host_fixture<scan_by_key_model<i64, u32, sum>>(), plain_scan_by_key<i64, u32>}},
      {"sbk.i32.f32.sum", {host_fixture<scan_by_key_model<i32, f32, sum>>(), plain_scan_by_key<i32, f32>}},
      {"rbk.i32.constant_i64.sum",
       {host_fixture<reduce_by_key_model<i32, i64, sum>>(),
        [](Planted how) { return plain_reduce_sequence<i32, i64>(how, 1, 0, std::plus()); }}},
      {"rbk.i32.counting_i32.max",
       {host_fixture<reduce_by_key_model<i32, i32, maximum>>(),
        [](Planted how) { return plain_reduce_sequence<i32, i32>(how, 0, 1, larger); }}},
      {"rle.discarded_i64.i32", {host_fixture<encode_model<i64, i32>>(), plain_lengths_alone<i64>}},
      {"unique.f32", {host_fixture<unique_model<f32>>(), plain_unique<f32>}},
      {"ubk.i8.i64", {host_fixture<unique_by_key_model<i8, i64>>(), plain_unique_by_key<i8, i64>}},
      {"reduce.f32.sum",
       {host_fixture<reduce_model<f32, sum>>(), [](Planted how) { return plain_reduce<f32>(how, std::plus()); }}},
      {"reduce.i32.max",
       {host_fixture<reduce_model<i32, maximum>>(), [](Planted how) { return plain_reduce<i32>(how, larger); }}},
      {"segreduce.bf16.sum",
       {host_fixture<segmented_reduce_model<bf16, sum>>(),
        [](Planted how) { return plain_segmented_reduce<bf16>(how, add_halves); }}},
      {"segreduce.f32.max",
       {host_fixture<segmented_reduce_model<f32, maximum>>(),
        [](Planted how) { return plain_segmented_reduce<f32>(how, larger); }}},
      {"segreduce.f64.argmin", {host_fixture<segmented_reduce_model<f64, argmin>>(), plain_argmin<f64>}},
      {"segsort.f32.i64", {host_fixture<segmented_sort_model<f32, i64>>(), plain_sort<f32, i64>}},
      {"segsort.i8.i32", {host_fixture<segmented_sort_model<i8, i32>>(), plain_sort<i8, i32>}}};
  return workloads;
}

// It is told of each launch before that runs.
using Watcher = std::function<void(const std::string& kernel, std::span<void*> arguments)>;

HostKernels watched(HostKernels kernels, const Watcher& watch) {
  for (auto& [name, kernel] : kernels) {
    if (watch) {
      kernel = [&watch, name, run = kernel](Grid grid, std::span<void*> arguments) {
        watch(name, arguments);
        run(grid, arguments);
      };
    }
  }
  return kernels;
}

// Both sides are the module "variant".
Job job_for(const std::string& name, const Form& form, const std::vector<Cell>& cells,
            const std::map<std::string, int>& values = {}) {
  const Workload workload = parse_workload(name);
  const Space space = workload.library().space(workload);
  Policy policy = space.clamp(Policy(space.axes.size()));
  policy[space.index_of("threads")] = 128;
  policy[space.index_of("items")] = 2;
  for (const auto& [axis, value] : values) {
    policy[space.index_of(axis)] = value;
  }
  Program program = jit_program({&workload.library(), policy});
  program.path = "variant";
  return {name,
          workload.operation,
          Call{workload, form}.layout(),
          form.index,
          "harness",
          "fixture",
          program,
          program,
          name.starts_with("segsort") ? 2'345U : 32'345U,
          cells};
}

Measurement measure(const std::string& name, const Form& form, Fault fault, const std::vector<Cell>& cells = {},
                    const std::map<std::string, int>& values = {}, const Watcher& watch = {}) {
  const auto& [fixture, kernels] = on_the_host().at(name);
  auto device = std::make_unique<HostDevice>(std::map<std::string, HostKernels>{
      {"harness", watched(host_harness(), watch)},
      {"fixture", fixture},
      {"variant", watched(kernels({fault, form.index, form.offset_bytes()}), watch)}});
  return make_device_bench(std::move(device))->measure(job_for(name, form, cells, values));
}

Form first_form(const std::string& name) { return parse_workload(name).forms(300).front(); }

TEST(OnTheHost, EachReferenceEqualsTheStandardLibraryInEveryForm) {
  for (const auto& [name, code] : on_the_host()) {
    for (const Form& form : parse_workload(name).forms(300)) {
      const Measurement measurement = measure(name, form, Fault::none);
      EXPECT_EQ(measurement.outcome, Outcome::measured) << name << ' ' << form.name << ": " << measurement.detail;
    }
  }
}

TEST(OnTheHost, TheCheckCatchesEachPlantedFault) {
  const std::vector<std::tuple<std::string, Fault, std::string>> faults{
      {"sbk.i32.f32.sum", Fault::splits_runs_at_tiles, "output, with 257 items, equal keys"},
      {"sbk.i64.u32.sum", Fault::rereads_its_input, "in place"},
      {"rbk.i32.constant_i64.sum", Fault::starts_one_higher, "aggregates"},
      {"rbk.i32.counting_i32.max", Fault::starts_one_higher, "aggregates"},
      {"rle.discarded_i64.i32", Fault::drops_last_item, "lengths"},
      {"unique.f32", Fault::drops_last_item, "unique keys"},
      {"ubk.i8.i64", Fault::takes_last_of_equals, "kept values"},
      {"reduce.f32.sum", Fault::drops_first_item, "total"},
      {"reduce.f32.sum", Fault::drops_last_item, "total"},
      {"reduce.f32.sum", Fault::drops_a_block, "total"},
      {"reduce.i32.max", Fault::drops_first_item, "total"},
      {"reduce.i32.max", Fault::drops_last_item, "total"},
      {"segreduce.bf16.sum", Fault::drops_last_item, "totals"},
      {"segreduce.f32.max", Fault::drops_first_item, "totals"},
      {"segreduce.f32.max", Fault::skips_empty_segments, "segments sparse:16"},
      {"segreduce.f64.argmin", Fault::skips_empty_segments, "indices and values"},
      {"segreduce.f64.argmin", Fault::takes_last_of_equals, "indices and values"},
      {"segsort.f32.i64", Fault::takes_last_of_equals, "sorted values"},
      {"segsort.f32.i64", Fault::skips_last_pass, "sorted keys"}};
  for (const auto& [name, fault, where] : faults) {
    const Measurement measurement = measure(name, first_form(name), fault);
    EXPECT_EQ(measurement.outcome, Outcome::wrong_output) << name << ' ' << static_cast<int>(fault);
    EXPECT_THAT(measurement.detail, HasSubstr(where)) << name;
  }
}

TEST(OnTheHost, ASortsPassesCoverTheKeyAndEndInTheOutputsWithAnyDigit) {
  for (const std::string name : {"segsort.i8.i32", "segsort.f32.i64"}) {
    for (const int bits : {5, 6, 7}) {
      EXPECT_EQ(measure(name, first_form(name), Fault::none, {}, {{"bits", bits}}).detail, "") << name << ' ' << bits;
    }
  }
}

TEST(OnTheHost, TimedCellsCountTheBytesOfTheirOwnSegments) {
  const std::vector<Cell> cells{
      {1000, 10, 1, 2, "constant"}, {4000, 10, 1, 2, "constant"}, {4000, 400, 1, 2, "constant"}};
  const Samples samples = measure("segreduce.f32.max", {"offset64", 1}, Fault::none, cells).samples;
  ASSERT_EQ(samples.size(), 3);
  EXPECT_EQ(samples[0].bytes, (4 * 1000) + (8 * 101) + (4 * 100));
  EXPECT_EQ(samples[1].bytes, (4 * 4000) + (8 * 401) + (4 * 400));
  EXPECT_EQ(samples[2].bytes, (4 * 4000) + (8 * 11) + (4 * 10));
  EXPECT_EQ(samples[2].challenger.size(), 2);
}

TEST(OnTheHost, TimedCellsCountTheBytesOfTheirOwnRuns) {
  const std::vector<Cell> cells{{1000, 1, 1, 2}, {1000, 10, 1, 2, "constant"}, {4000, 10, 1, 2, "constant"}};
  const Samples unique = measure("unique.f32", first_form("unique.f32"), Fault::none, cells).samples;
  ASSERT_EQ(unique.size(), 3);
  EXPECT_EQ(unique[0].bytes, 4 * (1000 + 1000));
  EXPECT_EQ(unique[1].bytes, 4 * (1000 + 100));
  EXPECT_EQ(unique[2].bytes, 4 * (4000 + 400));
  EXPECT_EQ(measure("sbk.i32.f32.sum", first_form("sbk.i32.f32.sum"), Fault::none, cells).samples.at(2).bytes,
            12 * 4000);
}

TEST(OnTheHost, TimedCellsCountNoBytesForIteratorsWithoutArrays) {
  const auto bytes = [](const std::string& name) {
    return measure(name, first_form(name), Fault::none, {{1000, 10, 1, 2, "constant"}}).samples.at(0).bytes;
  };
  EXPECT_EQ(bytes("rbk.i32.constant_i64.sum"), (4 * 1000) + ((4 + 8) * 100));
  EXPECT_EQ(bytes("rbk.i32.counting_i32.max"), (4 * 1000) + ((4 + 4) * 100));
  EXPECT_EQ(bytes("rle.discarded_i64.i32"), (8 * 1000) + (4 * 100));
}

// For each call on 1000 items, how far its keys, values and output are past a multiple of 16 bytes, and "flush" for
// each eviction of the cache from then on.
Strings timed_launches(const std::string& condition) {
  Strings events;
  const Watcher watch = [&](const std::string& kernel, std::span<void*> arguments) {
    const auto past = [&](std::size_t i) { return *static_cast<const std::uintptr_t*>(arguments[i]) % 16; };
    if (kernel == "main_v" && *static_cast<const std::uint64_t*>(arguments[6]) == 1000) {
      events.push_back(fmt::format("{} {} {}", past(0), past(1), past(2)));
    } else if (kernel == "primtune_flush" && !events.empty()) {
      events.emplace_back("flush");
    }
  };
  const std::string name = "sbk.i64.u32.sum";
  const std::vector<Cell> cells{{1000, 16, 0, 1, "", condition}, {2000, 16, 1, 0}};
  EXPECT_EQ(measure(name, first_form(name), Fault::none, cells, {}, watch).samples.at(0).cell, cells[0]);
  return events;
}

TEST(OnTheHost, CellsAreAlignedAndColdUnlessTheySayOtherwise) {
  // Each side runs once before the timing starts.
  EXPECT_EQ(join(timed_launches(""), ", "), "0 0 0, 0 0 0, flush, 0 0 0, flush, flush, 0 0 0, flush");
  EXPECT_EQ(join(timed_launches(unaligned_pointers), ", "), "8 4 4, 8 4 4, flush, 8 4 4, flush, flush, 8 4 4, flush");
  EXPECT_EQ(join(timed_launches(warm_cache), ", "),
            "0 0 0, 0 0 0, flush, 0 0 0, 0 0 0, flush, flush, 0 0 0, 0 0 0, flush");
}

// One worker, on which each side's calls take as long as a test says.
class UnevenSides : public ::testing::Test {
protected:
  struct Side {
    std::int64_t call_ns = 0;
    std::int64_t slower_each_call_ns = 0;
    int calls = 0; // in the last job's cell
  };

  UnevenSides() {
    const auto& [fixture, kernels] = on_the_host().at(job_.workload);
    HostKernels harness = host_harness();
    harness["primtune_spin"] =
        on_whole_grid<SpinCall>([this](Grid /*grid*/, SpinCall call) { *call.longest_gap_ns = gap_ns_; });
    const HostKernels plain = kernels({Fault::none, 0, first_form(job_.workload).offset_bytes()});
    auto device = std::make_unique<HostDevice>(
        std::map<std::string, HostKernels>{{"harness", harness},
                                           {"fixture", fixture},
                                           {"stock", watched(plain, watch_stock_)},
                                           {"other stock", watched(plain, watch_stock_)},
                                           {"variant", watched(plain, watch_challenger_)}});
    device_ = device.get();
    bench_ = make_device_bench(std::move(device));
    job_.baseline.path = "stock";
    job_.check_items = 2'345;
    job_.may_reuse_baseline = true;
  }

  CellSamples time() {
    stock_.calls = challenger_.calls = 0;
    CellSamples taken = bench_->measure(job_).samples.at(0);
    EXPECT_EQ(std::ssize(taken.baseline), taken.cell.rounds);
    EXPECT_EQ(std::ssize(taken.challenger), taken.cell.rounds);
    return taken;
  }

  Watcher watch(Side& side) {
    return [this, &side](const std::string& kernel, std::span<void*> arguments) {
      if (kernel == "main_v" && *static_cast<const std::uint64_t*>(arguments[6]) == 1000) {
        device_->now_ns += side.call_ns + (side.calls++ * side.slower_each_call_ns);
      }
    };
  }

  Side stock_{9'000'000};
  Side challenger_{100'000};
  std::int64_t gap_ns_ = 0;
  Watcher watch_stock_ = watch(stock_);
  Watcher watch_challenger_ = watch(challenger_);
  Job job_ = job_for("sbk.i64.u32.sum", first_form("sbk.i64.u32.sum"), {{1000, 16, 1, 6}});
  HostDevice* device_ = nullptr;
  std::unique_ptr<Bench> bench_;
};

TEST_F(UnevenSides, ASearchTimesAFarSlowerBaselineOnce) {
  stock_.slower_each_call_ns = 1000;
  const CellSamples first = time();
  EXPECT_EQ(first.cell.rounds, 6);
  challenger_.call_ns = 200'000;
  const CellSamples second = time();
  EXPECT_EQ(stock_.calls, 0);
  EXPECT_EQ(second.baseline, first.baseline);
  EXPECT_THAT(second.challenger, ::testing::Each(201'000));
}

TEST_F(UnevenSides, ABaselineIsTimedAgainWhereItsOldTimesMightMislead) {
  time();
  const auto calls_with = [&](auto& setting, const auto& value) {
    const auto usual = std::exchange(setting, value);
    time();
    setting = usual;
    return stock_.calls;
  };
  EXPECT_EQ(calls_with(challenger_.call_ns, 4'000'000), 7);
  EXPECT_EQ(calls_with(job_.baseline.path, "other stock"), 7);
  EXPECT_EQ(calls_with(job_.cells[0].max_run, 2), 7);
  EXPECT_EQ(calls_with(job_.input_items, 2000U), 7);
  EXPECT_EQ(calls_with(job_.cells[0].rounds, 8), 9);
  bench_->look_for_neighbours("harness");
  EXPECT_EQ(calls_with(gap_ns_, 0), 0);
  gap_ns_ = 2'000'000;
  bench_->look_for_neighbours("harness");
  EXPECT_EQ(calls_with(gap_ns_, 0), 7);
}

TEST_F(UnevenSides, AConfirmationTakesTwoFreshRoundsIfTheyAgree) {
  time();
  job_.may_reuse_baseline = false;
  EXPECT_EQ(time().cell.rounds, 2);
  EXPECT_EQ(stock_.calls, 3);
  challenger_.slower_each_call_ns = 20'000;
  EXPECT_EQ(time().cell.rounds, 6);
}

TEST_F(UnevenSides, OnlyACostlyAndFarSlowerChallengerIsCutShort) {
  const auto rounds_with = [&](std::int64_t stock_ns, std::int64_t challenger_ns) {
    stock_.call_ns = stock_ns;
    challenger_.call_ns = challenger_ns;
    return time().cell.rounds;
  };
  EXPECT_EQ(rounds_with(100'000, 400'000), 2);
  EXPECT_EQ(rounds_with(200'000, 400'000), 6);
  EXPECT_EQ(rounds_with(10'000, 200'000), 6);
}

} // namespace
} // namespace primtune::testing
