#include "consumers/consumer.hpp"
#include "platforms/cuda/platform.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune::testing {
namespace {

constexpr const char* adapter = "cub/device/dispatch/dispatch_rle.cuh";
constexpr const char* gate = "primtune/detail/gate.cuh";

class RealBuilds : public Consumer {
protected:
  void expect_rows(const Strings& flags) {
    generate(on_every_cccl(four_rows()));
    const std::string object =
        compiled("four_calls.cu", Strings{"-arch=compute_90", "-c", "-Igenerated"} + quickly() + flags);
    for (const MadeUpRow& row : four_rows()) {
      EXPECT_NE(occurrences(object, row.signature()), 0) << row.workload;
    }
  }

  // Includes an adapter or just the gate, and instantiates nothing, which is enough for the messages.
  [[nodiscard]] Ran include(const std::string& header, const Strings& flags) const {
    write_file(path("empty.cu"), "#include <" + header + ">\nstatic_assert(PRIMTUNE_ACTIVE == EXPECTED);\n");
    return run(Strings{find_toolkit({}).nvcc, "-arch=sm_90", "-c", "empty.cu", "-Werror=all-warnings",
                       "-Xcompiler=-Wall,-Werror", "-Igenerated"} +
               flags);
  }

  [[nodiscard]] std::set<std::string> weak_symbols(const std::string& object) const {
    std::set<std::string> symbols;
    for (const std::string& line : split(run({"nm", "--defined-only", object}).out, '\n')) {
      if (occurrences(line, " W ") != 0) {
        symbols.insert(line.substr(line.rfind(' ') + 1));
      }
    }
    return symbols;
  }
};

TEST_F(RealBuilds, ABuildForAnotherArchitectureIsByteIdenticalToStock) {
  // The seed stands in for the random parts of the names that nvcc makes. The machine code follows from the PTX.
  const Strings flags = Strings{"-arch=compute_80", "-c", "-frandom-seed=1", "--keep"} + quickly();
  const std::string stock = compiled("four_calls.cu", flags);
  EXPECT_THAT(stock, HasSubstr("DeviceScanKernel"));
  EXPECT_TRUE(compiled("four_calls.cu", flags + Strings{"-I", source_path("generated")}) == stock);
}

TEST_F(RealBuilds, AFatBinaryHasEachArchitecturesOwnRowOrStock) {
  const MadeUpRow ampere{"scan.i32.sum", "inclusive.offset32", "544 3 direct default raking none 0 15 direct"};
  std::vector<Results> results = on_every_cccl(four_rows());
  std::ranges::copy(on_every_cccl({ampere}, {80}), std::back_inserter(results));
  generate(results);
  ASSERT_TRUE(exits(
      nvcc("four_calls.cu", Strings{"-fatbin", "--keep", "-Igenerated", "-gencode=arch=compute_80,code=sm_80",
                                    "-gencode=arch=compute_86,code=sm_86", "-gencode=arch=compute_90a,code=sm_90a"} +
                                quickly()),
      0));

  // No stock policy has any of these block sizes.
  const auto rows_in = [&](const std::string& arch) {
    const std::string ptx = read_file(path(fmt::format("four_calls.compute_{}.ptx", arch)));
    std::vector<int> found;
    for (const int threads : {64, 288, 352, 416, 544}) {
      if (occurrences(ptx, fmt::format(".maxntid {},", threads)) +
              occurrences(ptx, fmt::format(".maxntid {}\n", threads)) !=
          0) {
        found.push_back(threads);
      }
    }
    return found;
  };
  EXPECT_THAT(rows_in("80"), ::testing::ElementsAre(544));
  EXPECT_THAT(rows_in("86"), ::testing::IsEmpty());
  EXPECT_THAT(rows_in("90a"), ::testing::ElementsAre(64, 288, 352, 416));
}

TEST_F(RealBuilds, CubAloneWrappedOnTheNewestCccl) {
  expect_rows({"-std=c++20", "-DCUB_WRAPPED_NAMESPACE=wrapped", "-I", build_path("cccl") / cccl_versions().back()});
}

TEST_F(RealBuilds, RelocatableDeviceCodeWithANamespaceWrappedInTheSource) {
  expect_rows({"-rdc=true", "-DWRAP_IN_SOURCE"});
}

TEST_F(RealBuilds, ATunedAndAStockObjectShareNoCodeThatChoosesAPolicy) {
  generate(on_every_cccl(taken_rows()));
  compile_tuned_and_stock(path("generated"), Strings{"-arch=compute_90"} + quickly());
  EXPECT_TRUE(exits(nvcc("compare.cu", {"-arch=compute_90", "tuned.o", "stock.o"}), 0));
  const std::set<std::string> stock = weak_symbols("stock.o");
  int public_calls = 0;
  for (const std::string& symbol : weak_symbols("tuned.o")) {
    if (occurrences(symbol, "10DeviceScanB") + occurrences(symbol, "10DeviceScan1") +
            occurrences(symbol, "12DeviceReduce") !=
        0) {
      ++public_calls;
      EXPECT_FALSE(stock.contains(symbol)) << symbol;
    }
  }
  EXPECT_GT(public_calls, 0);
}

TEST_F(RealBuilds, AnUnconfirmedCcclKeepsStockWithOneMessage) {
  generate({made_up_results(four_rows(), {90}, {2, 8, 0})});
  const Strings newer{"-I", build_path("cccl/3.0")};
  const Ran plain = include(adapter, newer + Strings{"-DEXPECTED=0"});
  EXPECT_TRUE(exits(plain, 0));
  EXPECT_EQ(occurrences(plain.err, "message: primtune: rows were not confirmed"), 1) << plain.err;

  const Ran taken = include(gate, newer + Strings{"-DEXPECTED=1", "-DPRIMTUNE_ANY_CCCL"});
  EXPECT_TRUE(exits(taken, 0));
  EXPECT_EQ(taken.err, "");

  const Ran strict = include(gate, newer + Strings{"-DEXPECTED=0", "-DPRIMTUNE_STRICT"});
  EXPECT_NE(strict.status, 0);
  EXPECT_THAT(strict.err, HasSubstr("not confirmed"));

  generate({made_up_results(four_rows(), {90}, {2, 8, 0}), made_up_results({four_rows()[0]})});
  EXPECT_THAT(include(gate, newer + Strings{"-DEXPECTED=1"}).err, HasSubstr("so only the others are taken"));
}

TEST_F(RealBuilds, AnUnknownCcclKeepsStockWithOneMessage) {
  generate(on_every_cccl(four_rows()));
  fs::copy(build_path("cccl/3.0"), path("future"), fs::copy_options::recursive);
  ASSERT_TRUE(
      exits(run({"sed", "-i", "s/3000[0-9][0-9]/309900/", "future/cub/version.cuh", "future/thrust/version.h"}), 0));
  ASSERT_TRUE(exits(
      run({"sed", "-i", "s/CCCL_VERSION 3000[0-9]*/CCCL_VERSION 3099000/", "future/cuda/std/__cccl/version.h"}), 0));

  const Ran plain = include(adapter, {"-Ifuture", "-DEXPECTED=0", "-DPRIMTUNE_ANY_CCCL"});
  EXPECT_TRUE(exits(plain, 0));
  EXPECT_EQ(occurrences(plain.err, "message: primtune: these headers do not know"), 1) << plain.err;

  const Ran strict = include(gate, {"-Ifuture", "-DEXPECTED=0", "-DPRIMTUNE_STRICT"});
  EXPECT_NE(strict.status, 0);
  EXPECT_THAT(strict.err, HasSubstr("do not know this CCCL"));
}

// This policy takes more registers as soon as the JIT kernel's parameters stop being like those of CUB's kernel.
TEST_F(RealBuilds, TheJitKernelUsesTheRegistersThatTheShippedOneDoes) {
  generate(on_every_cccl({{"rbk.i32.i32.sum", "offset32", "128 28 warp_transpose default warp_scans fixed 600 1100"}}));
  const Ran shipped = nvcc("four_calls.cu", {"-arch=sm_90", "-cubin", "-Igenerated", "-Xptxas=-v"});
  const std::size_t kernel = shipped.err.find("ILi900ELi128ELi28E");
  ASSERT_NE(kernel, std::string::npos);
  const Resources resources = cuda_compilers().resources_in_log(
      shipped.err.substr(kernel, shipped.err.find("bytes smem", kernel) + 10 - kernel), {});

  const Ran jit = primtune({"compile", "--arch",
                            "sm_90",   "--json",
                            "--jobs",  "1",
                            "--only",  "rbk.i32.i32.sum",
                            "--set",   "threads=128",
                            "--set",   "items=28",
                            "--set",   "load=warp_transpose",
                            "--set",   "delay=fixed",
                            "--set",   "delay_ns=600",
                            "--set",   "l2_ns=1100",
                            "--limit", "1"});
  EXPECT_THAT(jit.out.substr(jit.out.find("items=28")),
              HasSubstr(fmt::format("\"registers\": {},", resources.registers)));
}

} // namespace
} // namespace primtune::testing
