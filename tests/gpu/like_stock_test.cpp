// Programs must do the same with stock CUB, with the headers, and with PRIMTUNE_NATIVE.
#include "base/parallel.hpp"
#include "compile/pool.hpp"
#include "gpu/on_a_gpu.hpp"
#include "support/made_up_reductions.hpp"

#include <iostream>

namespace primtune::testing {
namespace {

// Their tiles are far smaller than stock's, so they need more storage.
std::vector<MadeUpRow> greedy_rows() {
  std::vector<MadeUpRow> rows = taken_rows();
  std::ranges::copy(rows_with_classes(), std::back_inserter(rows));
  rows.insert(rows.end(), {{"sbk.i32.i32.sum", "inclusive.offset32", "96 2 direct default raking none 0 10 direct"},
                           {"unique.i32", "offset64", "96 2 direct default warp_scans none 0 10"},
                           {"ubk.i32.i32", "offset32", "96 2 direct default warp_scans none 0 10"},
                           {"reduce.i32.sum", "offset32", "64 2 2 ldg warp_reductions"}});
  rows.push_back(made_up_classes("sbk.i32.i32.sum", "inclusive.offset32", 5000, true));
  rows.push_back(made_up_reduction("f64.sum", "offset32"));
  rows.push_back(made_up_classes("unique.i32", "offset64", 100'000, true));
  rows.push_back(made_up_classes("ubk.i32.i32", "offset32", 100'000, true));
  rows.push_back(made_up_classes("flagged.i32.i32", "offset64", 100'000, true));
  rows.push_back(made_up_sort("f32.i64", "ascending.offset32"));
  return rows;
}

using LikeStock = Gpu;

TEST_F(LikeStock, StorageGraphsUpdatesAndSmallContextsWorkInAllThreeBuilds) {
  if (info_.arch != Arch{90}) {
    GTEST_SKIP() << "the shipped rows are for sm_90";
  }
  generate(on_every_cccl(greedy_rows()));
  const std::string shipped = source_path("generated");
  // Each program's flags, with its headers first.
  std::map<std::string, Strings> programs{{"greedy", {"-Igenerated"}}};
  for (const std::string& version : cccl_versions()) {
    programs["shipped_" + version] = {"-I" + shipped, "-I" + build_path("cccl/" + version).string()};
  }

  const fs::path sources = source_path("tests/gpu/programs/like_stock");
  const Strings nvcc{builder_->toolchain().driver, "-arch=sm_90", "-std=c++17"};
  std::vector<Strings> compiles{nvcc + Strings{"-c", sources / "main.cu", "-o", "main.o"}};
  for (const auto& [name, flags] : programs) {
    for (const auto& [build, own_flags] : {std::pair<std::string, Strings>{"stock", {flags.begin() + 1, flags.end()}},
                                           {"default", flags},
                                           {"native", flags + Strings{"-DPRIMTUNE_NATIVE"}}}) {
      compiles.push_back(nvcc + own_flags +
                         Strings{fmt::format("-DENTRY={}_calls", build), "-c", sources / "calls.cu", "-o",
                                 fmt::format("{}_{}.o", name, build)});
    }
  }
  parallel_for(compiles.size(), static_cast<std::size_t>(default_jobs()),
               [&](std::size_t i) { EXPECT_TRUE(exits(run(compiles[i]), 0)); });

  for (const auto& [name, flags] : programs) {
    EXPECT_GT(occurrences(read_file(path(name + "_default.o")), "3rowILi900E"), 0) << name;
    ASSERT_TRUE(exits(
        run(nvcc + Strings{"main.o", name + "_stock.o", name + "_default.o", name + "_native.o", "-lcuda", "-o", name}),
        0));
    for (const char* part : {"storage", "graphs", "updates", "contexts"}) {
      const Ran ran = run({"timeout", "60", "./" + name, part});
      std::cout << name << " " << part << ": " << ran.out << std::flush;
      EXPECT_EQ(ran.status, 0) << name << " " << part << ": " << ran.err;
      constexpr int timed_out = 124;
      ASSERT_NE(ran.status, timed_out);
    }
  }
}

} // namespace
} // namespace primtune::testing
