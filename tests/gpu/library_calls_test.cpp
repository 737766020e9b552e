// Calls as libraries write them, against stock, with the shipped rows.
#include "base/parallel.hpp"
#include "compile/pool.hpp"
#include "gpu/on_a_gpu.hpp"

#include <iostream>

namespace primtune::testing {
namespace {

class LibraryCalls : public GpuOfTheShippedRows {
protected:
  // The program, and each source in each build, side by side.
  void build(const Strings& sources, const Strings& builds) const {
    const fs::path folder = source_path("tests/gpu/programs/library_calls");
    const Strings nvcc{builder_->toolchain().driver, "-arch=sm_90", "-std=c++17", "--extended-lambda"};
    const std::string headers = "-I" + source_path("generated").string();
    const std::map<std::string, Strings> flags{
        {"stock", {}}, {"default", {headers}}, {"native", {headers, "-DPRIMTUNE_NATIVE"}}};
    std::vector<Strings> compiles{nvcc + Strings{folder / "main.cu", "-o", "library_calls"}};
    for (const std::string& source : sources) {
      for (const std::string& each : builds) {
        compiles.push_back(nvcc + flags.at(each) +
                           Strings{"-shared", "-Xcompiler=-O2,-fPIC,-fvisibility=hidden", folder / (source + ".cu"),
                                   "-o", library(source, each)});
      }
    }
    parallel_for(compiles.size(), static_cast<std::size_t>(default_jobs()),
                 [&](std::size_t i) { EXPECT_TRUE(exits(run(compiles[i]), 0)); });
  }

  // It returns what the program prints.
  std::string compare(Strings command, const Strings& sources,
                      const std::string& tuned) const { // NOLINT(modernize-use-nodiscard)
    for (const std::string& source : sources) {
      command.insert(command.end(), {library(source, "stock"), library(source, tuned)});
    }
    const Ran ran = run(command);
    std::cout << tuned << ":\n" << ran.out << std::flush;
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran.out;
  }

  static std::string library(const std::string& source, const std::string& build) {
    return "./" + source + "_" + build + ".so";
  }
};

TEST_F(LibraryCalls, AgreeWithStockAndAreFasterWithTheFlag) {
  const Strings sources{"data_frames", "boosted_trees", "tensors", "examples"};
  build(sources, {"stock", "native"});
  for (const std::string& source : sources) {
    EXPECT_THAT(read_file(path(library(source, "native"))), HasSubstr("run_tiles")) << source;
  }
  compare({"./library_calls", "check"}, sources, "native");
  compare({"./library_calls", "time"}, sources, "native");
  if (find_on_path("compute-sanitizer")) {
    compare({"compute-sanitizer", "--error-exitcode", "1", "./library_calls", "check-small"}, sources, "native");
  }
}

TEST_F(LibraryCalls, OtherSpellingsAgreeWithStockAndAreNoSlower) {
  build({"spellings"}, {"stock", "default", "native"});
  for (const char* tuned : {"default", "native"}) {
    compare({"./library_calls", "check"}, {"spellings"}, tuned);
    compare({"./library_calls", "time"}, {"spellings"}, tuned);
  }
}

TEST_F(LibraryCalls, TypesThatAllowOnlyCubsWaysAgreeWithStock) {
  build({"strict_types"}, {"stock", "native"});
  EXPECT_THAT(read_file(path(library("strict_types", "native"))), HasSubstr("9as_in_cub8Iterator"));
  compare({"./library_calls", "check"}, {"strict_types"}, "native");
}

} // namespace
} // namespace primtune::testing
