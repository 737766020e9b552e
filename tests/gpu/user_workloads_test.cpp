#include "base/parallel.hpp"
#include "gpu/on_a_gpu.hpp"
#include "measure/gpu_access.hpp"
#include "measure/worker/fixture.hpp"
#include "measure/worker/placement.hpp"
#include "support/user_workloads.hpp"
#include "workloads/user_types.hpp"
#include "workloads/workload_file.hpp"

#include <iostream>
#include <random>
#include <utility>

namespace primtune::testing {
namespace {

class UserWorkloads : public Gpu {
protected:
  // Stock against itself, on the cells of the entry.
  Job job_for(const std::string& entry) {
    workload_ = parse_workload_file(with_test_types(entry), path(), Family{}).workloads.at(0);
    complete_user_types(*builder_, {&workload_});
    Job job = make_job(*builder_, {workload_, workload_.forms(0).front()}, Effort::screen, info_);
    job.baseline = job.challenger = builder_->stock(workload_).program;
    return job;
  }

  Measurement check(Job job) {
    job.cells.clear();
    return make_device_bench(open())->measure(job);
  }

  // Of the keys that are timed in the entry's first cell.
  std::vector<int> timed_keys(const std::string& entry, std::size_t items) {
    const Job job = job_for(entry);
    Workspace workspace(*device_);
    const Cell& cell = job.cells.front();
    const Placement placement(job.layout, {items});
    const Workspace::Block block = workspace.block("test", placement.total_bytes());
    Buffers buffers{};
    placement.point(buffers, block.memory.get());
    Fixture(workspace, job).fill_timed_inputs(buffers, {.items = items, .max_run = cell.max_run, .runs = cell.runs});
    return download<int>(buffers[0], items);
  }

  // The share of the runs that has each length.
  std::map<int, double> run_shares(const std::string& distribution) {
    const std::vector<int> keys = timed_keys(R"({"name": "rle.i32.i32", "runs": )" + distribution + "}", 4'000'000);
    std::map<int, double> shares;
    double runs = 0;
    for (auto start = keys.begin(); start != keys.end(); ++runs) {
      const auto end = std::find_if(start, keys.end(), [&](int key) { return key != *start; });
      ++shares[static_cast<int>(end - std::exchange(start, end))];
    }
    std::ranges::for_each(shares, [&](auto& share) { share.second /= runs; });
    return shares;
  }

  Workload workload_;
};

TEST_F(UserWorkloads, RunsFollowTheirDistributions) {
  EXPECT_EQ(run_shares(R"({"distribution": "constant", "length": 5000})"), (std::map<int, double>{{5000, 1}}));
  EXPECT_NEAR(run_shares(R"({"distribution": "uniform", "max": 5})").at(4), 0.2, 0.005);
  const auto geometric = run_shares(R"({"distribution": "geometric", "mean": 4})");
  EXPECT_NEAR(geometric.at(1), 0.25, 0.005);
  EXPECT_NEAR(geometric.at(3), 0.25 * 0.75 * 0.75, 0.005);
  const auto zipf = run_shares(R"({"distribution": "zipf", "exponent": 1, "max": 3})");
  EXPECT_EQ(zipf.size(), 3);
  EXPECT_NEAR(zipf.at(1), 6.0 / 11, 0.005);
  EXPECT_NEAR(zipf.at(3), 2.0 / 11, 0.005);
}

TEST_F(UserWorkloads, RealKeysAreTimedAndRepeated) {
  write_file(path("keys.npy"),
             npy_file("{'descr': '<i4', 'fortran_order': False, 'shape': (3,), }", bytes_of_values<int>({7, 7, -2})));
  EXPECT_THAT(timed_keys(R"({"name": "rle.i32.i32", "keys": "keys.npy"})", 8),
              ::testing::ElementsAre(7, 7, -2, 7, 7, -2, 7, 7));
}

TEST_F(UserWorkloads, StockPassesAndADroppedTileFailsWithEachKindOfType) {
  for (const std::string name : {"scan.best.argmax", "scan.vector.sum", "rbk.cell.best.argmax", "rle.cell.i32",
                                 "ntr.cell.i32", "scan.f32.add", "sbk.cell.vector.sum"}) {
    Job job = job_for('"' + name + '"');
    const Measurement sound = make_device_bench(open())->measure(job);
    EXPECT_EQ(sound.outcome, Outcome::measured) << name << ": " << sound.detail;
    job.challenger.tile += 1;
    EXPECT_EQ(check(job).outcome, Outcome::wrong_output) << name;
  }
}

// A wrong tile size is no way to drop items here: the reductions ignore it, and the selections would crash.
TEST_F(UserWorkloads, StockPassesInTheSelectionsAndReductions) {
  for (const std::string name :
       {"unique.cell", "ubk.cell.best", "reduce.vector.sum", "reduce.f32.add", "segreduce.vector.sum"}) {
    EXPECT_EQ(check(job_for('"' + name + '"')).detail, "") << name;
  }
}

TEST_F(UserWorkloads, AnExclusiveScanStartsFromTheSameValueInTheLibraryAndTheReference) {
  Job job = job_for(R"("scan.vector.sum")");
  const Call exclusive = parse_call(workload_, "exclusive.offset32");
  const Build library = builder_->consumer({exclusive}, {});
  job.challenger =
      library_program(library, 0, Call::first_of(workload_), Row::of(builder_->stock(workload_).candidate));
  EXPECT_EQ(check(job).outcome, Outcome::wrong_output);
  job.form = exclusive.form.index;
  EXPECT_EQ(check(job).detail, "");
}

TEST_F(UserWorkloads, RoundingIsToleratedButNotSoFarAsToHideADroppedTile) {
  std::vector<float> values(1'000'003);
  std::ranges::generate(
      values, [random = std::minstd_rand()]() mutable { return std::uniform_real_distribution<float>()(random); });
  write_file(path("values.bin"), bytes_of_values(values));
  const std::string entry = R"({"name": "scan.f32.add", "values": "values.bin")";
  EXPECT_EQ(check(job_for(entry + "}")).detail, "");
  EXPECT_EQ(check(job_for(entry + R"(, "tolerance": 0})")).outcome, Outcome::wrong_output);
  const Job lax = job_for(entry + R"(, "tolerance": 0.01})");
  EXPECT_THAT([&] { check(lax); }, ::testing::ThrowsMessage<Error>(HasSubstr("the tolerance of 0.01 hides it")));
}

TEST_F(UserWorkloads, AnOperatorThatIsNotAssociativeIsNamedAsSuch) {
  EXPECT_THAT(check(job_for(R"("scan.f32.subtract")")).detail, HasSubstr("must be associative"));
}

TEST_F(UserWorkloads, CallsLikePyTorchsAgreeWithStockAndAreFaster) {
  if (info_.arch != Arch{90} || info_.free_bytes < std::uint64_t{48} << 30U) {
    GTEST_SKIP() << "it needs the shipped rows' architecture, and 48 GiB";
  }
  const Strings flags{"-arch=sm_90", "-O2", "-c"};
  side_by_side(
      [&] {
        ASSERT_TRUE(exits(
            nvcc("as_pytorch.cu", flags + Strings{"-DENTRY=run_tuned", "-I", source_path("generated")}, "tuned.o"), 0));
      },
      [&] { ASSERT_TRUE(exits(nvcc("as_pytorch.cu", flags + Strings{"-DENTRY=run_stock"}, "stock.o"), 0)); });
  ASSERT_TRUE(exits(nvcc("race_pytorch.cu", {"-arch=sm_90", "tuned.o", "stock.o"}, "race"), 0));
  const Ran ran = run({"./race"});
  std::cout << ran.out;
  EXPECT_TRUE(exits(ran, 0));
}

} // namespace
} // namespace primtune::testing
