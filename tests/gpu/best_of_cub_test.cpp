// The shipped native rows against the fastest of CUB's ways to do the same.
#include "base/parallel.hpp"
#include "gpu/on_a_gpu.hpp"

#include <iostream>

namespace primtune::testing {
namespace {

class BestOfCub : public GpuOfTheShippedRows {
protected:
  static Strings with_headers(const std::string& macro) { return {"-I" + source_path("generated").string(), macro}; }

  // The program prints its tables, and fails on a wrong output or a cell over the limit.
  void compare(const std::string& source, const Strings& stock, const Strings& tuned) const {
    const fs::path folder = source_path("tests/gpu/programs/best_of_cub");
    const Strings nvcc{builder_->toolchain().driver, "-arch=sm_90", "-std=c++17", "--extended-lambda", "-O2"};
    const Strings library = nvcc + Strings{"-shared", "-Xcompiler=-fPIC,-fvisibility=hidden", folder / source, "-o"};
    const std::vector<Strings> compiles{nvcc + Strings{folder / "main.cu", "-o", "best_of_cub"},
                                        library + Strings{"stock.so"} + stock, library + Strings{"tuned.so"} + tuned};
    parallel_for(compiles.size(), compiles.size(), [&](std::size_t i) { EXPECT_TRUE(exits(run(compiles[i]), 0)); });
    EXPECT_THAT(read_file(path("tuned.so")), HasSubstr("8primtune6native"));
    const Ran ran = run({"./best_of_cub", "./stock.so", "./tuned.so"});
    std::cout << ran.out << std::flush;
    EXPECT_EQ(ran.status, 0) << ran.err;
  }
};

TEST_F(BestOfCub, SegmentedReductions) { compare("reductions.cu", {}, with_headers("-DPRIMTUNE_NATIVE")); }

TEST_F(BestOfCub, SegmentedReductionsOnTheNewestCccl) {
  compare("reductions.cu", on_the_newest_cccl(), with_headers("-DPRIMTUNE_NATIVE") + on_the_newest_cccl());
}

TEST_F(BestOfCub, SegmentedSorts) { compare("sorts.cu", {}, with_headers("-DPRIMTUNE_NATIVE")); }

TEST_F(BestOfCub, Selections) { compare("selections.cu", {}, with_headers("-DPRIMTUNE_NATIVE")); }

TEST_F(BestOfCub, ScansByKey) { compare("scans_by_key.cu", {}, with_headers("-DPRIMTUNE_NATIVE")); }

TEST_F(BestOfCub, ScansThatRepeat) { compare("scans.cu", on_the_newest_cccl(), with_headers("-DPRIMTUNE_REPEATABLE")); }

} // namespace
} // namespace primtune::testing
