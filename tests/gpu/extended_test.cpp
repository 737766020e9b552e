#include "base/parallel.hpp"
#include "codegen/tunings.hpp"
#include "gpu/on_a_gpu.hpp"
#include "measure/gpu_access.hpp"
#include "measure/worker/fixture.hpp"
#include "measure/worker/placement.hpp"
#include "measure/worker/runner.hpp"
#include "tune/confirming/shipped_build.hpp"

#include <bit>
#include <numeric>
#include <random>

namespace primtune::testing {
namespace {

class ExtendedGpu : public Gpu {
protected:
  Job job_of(const Call& call) { return make_job(*builder_, call, Effort::screen, info_); }

  Build library_of(const Workload& workload) {
    std::vector<Call> calls;
    for (const Form& form : workload.forms(builder_->series())) {
      calls.push_back({workload, form});
    }
    return builder_->consumer(calls, {});
  }

  void expect_stock_to_be_right(Bench& bench, const Workload& workload) {
    const Variant stock = builder_->stock(workload);
    const Build library = library_of(workload);
    ASSERT_TRUE(library.succeeded()) << library.log;
    const std::vector<Form> forms = workload.forms(builder_->series());
    for (std::size_t i = 0; i < forms.size(); ++i) {
      Job job = job_of({workload, forms[i]});
      job.cells.resize(i == 0 ? job.cells.size() : 0);
      job.baseline = library_program(library, i, {workload, forms[i]}, Row::of(stock.candidate));
      for (const Program& program : i == 0 ? std::vector{job.baseline, stock.program} : std::vector{job.baseline}) {
        job.challenger = program;
        const Measurement measurement = bench.measure(job);
        ASSERT_EQ(measurement.outcome, Outcome::measured) << forms[i].name << ": " << measurement.detail;
        // A search on a kernel that is unlike CUB's would find the wrong policies.
        EXPECT_NEAR(job.cells.empty() ? 1 : compare(measurement.samples).score, 1, 0.1);
      }
    }
  }
};

TEST_F(ExtendedGpu, StockIsRightInEachFormAndItsJitBuildIsAsFastAsNvccs) {
  const Strings names{"sbk.i8.i16.sum",       "sbk.i64.f32.max",         "unique.f16",        "select.i16",
                      "flagged.i8.f64",       "flagged.i8.counting_i64", "ubk.i16.i128",      "reduce.u8.sum",
                      "reduce.bf16.sum",      "reduce.f64.min",          "segreduce.f16.sum", "segreduce.i32.max",
                      "segreduce.f64.argmin", "segreduce.i8.argmax",     "segsort.bf16.i64",  "segsort.u8.i32",
                      "segsort.f64.i16"};
  const auto bench = make_device_bench(open());
  parallel_for(names.size(), names.size(), [&](std::size_t i) {
    const Workload workload = parse_workload(names[i]);
    library_of(workload);
    builder_->stock(workload);
    builder_->fixture(workload);
  });
  for (const std::string& name : names) {
    SCOPED_TRACE(name);
    expect_stock_to_be_right(*bench, parse_workload(name));
  }
}

TEST_F(ExtendedGpu, EveryAlgorithmOfTheReductionsAndTheSortIsRight) {
  const std::map<std::string, std::pair<std::string, int>> grids{
      {"reduce.f32.sum", {"--set items=8 --set modifier=ldg", 9}},
      {"segreduce.f32.argmax", {"--set items=5", 3}},
      {"segsort.f32.i32", {"--set items=9 --set bits=5,7 --set modifier=default --set scan=warp_scans", 14}}};
  for (const auto& [name, grid] : grids) {
    ASSERT_TRUE(exits(primtune(split("--search grid --set threads=160 --only " + name + " " + grid.first, ' ')), 0));
    int screened = 0;
    for (const auto& [provenance, trial] : Store(path("primtune.db"), Store::Mode::existing).trials(name)) {
      EXPECT_EQ(trial.outcome, Outcome::measured) << trial.policy << ": " << trial.detail;
      screened += trial.stage == Stage::screen ? 1 : 0;
    }
    EXPECT_EQ(screened, grid.second) << name;
  }
}

TEST_F(ExtendedGpu, ASumWithARowRepeatsToTheBit) {
  std::vector<float> values(20'000'003);
  std::ranges::generate(values,
                        [random = std::mt19937(1)]() mutable { return std::normal_distribution<float>()(random); });
  for (const std::string name : {"reduce.f32.sum", "segreduce.f32.sum"}) {
    const Workload workload = parse_workload(name);
    const Call call = parse_call(workload, "offset32");
    const Row row = Row::of({&workload.library(), {416, 12, 2, 3, 0}});
    const Build library = build_as_shipped(*builder_, {{call, row}});
    ASSERT_THAT(read_file(library.path), HasSubstr(row_signature(info_.arch, workload, row)));

    const Job job = job_of(call);
    const Cell cell{values.size()};
    const Counts counts = counts_of(job.layout, cell);
    Workspace workspace(*device_);
    const Runner runner(workspace, job.layout, library_program(library, 0, call, row));
    const Placement placement(job.layout, counts);
    const Workspace::Block block = workspace.block("test", placement.total_bytes() + runner.storage_bytes(counts));
    Buffers buffers{};
    placement.point(buffers, block.memory.get());
    Fixture(workspace, job).fill_inputs(buffers, cell);
    device_->upload(buffers[0], values.data(), std::span(values).size_bytes());
    std::set<std::uint32_t> totals;
    for (int run = 0; run < 50; ++run) {
      runner.run(buffers, counts, block.memory.get() + placement.total_bytes(), runner.storage_bytes(counts));
      totals.insert(download<std::uint32_t>(buffers.at(job.layout.buffers.size() - 1), 1).front());
    }
    EXPECT_EQ(totals.size(), 1) << name;
    EXPECT_NEAR(std::bit_cast<float>(*totals.begin()), std::accumulate(values.begin(), values.end(), 3.0), 5) << name;
  }
}

} // namespace
} // namespace primtune::testing
