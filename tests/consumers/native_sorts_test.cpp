// Which kernels the segmented sorts launch with PRIMTUNE_NATIVE, beside what they launch with stock CUB.
#include "consumers/consumer.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/toolkit.hpp"
#include "tune/confirming/shipped_build.hpp"

namespace primtune::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

// Each launch as a word for its kernel, and a + if it may overlap the one before.
std::string outline(const LoggedCall& call) {
  const auto word = [](const LoggedLaunch& launch) {
    for (const auto& [piece, name] : {std::pair<std::string, std::string>{"clear_sort_lists", "clear"},
                                      {"sort_short_segments", "short"},
                                      {"sort_long_segments", "long"},
                                      {"8sort_rowILi900E", "policy"}}) {
      if (occurrences(launch.kernel, piece) != 0) {
        return (launch.start == "in_turn" ? "" : "+") + name;
      }
    }
    return std::string("stock");
  };
  return join(mapped(call.launches, word), " ");
}

std::string times(std::size_t count, const std::string& word) { return join(Strings(count, word), " "); }

// A header of CCCL's may add empty objects that no code uses, and instantiate a helper sooner. Labels are numbered by
// their function's place in the file.
std::multiset<std::string> functions_in(const std::string& ptx) {
  Strings functions(1);
  for (std::string line : split(ptx, '\n')) {
    for (const std::string_view label : {"__BB", "__local_depot", "callseq "}) {
      if (const std::size_t found = line.find(label); found != std::string::npos) {
        const std::size_t number = found + label.size();
        line.erase(number, line.find_first_not_of("0123456789", number) - number);
      }
    }
    if (line.starts_with(".func") || line.starts_with(".visible") || line.starts_with(".entry")) {
      functions.emplace_back();
    }
    functions.back() += line.starts_with(".global ") && line.ends_with("[1];") ? "" : line + "\n";
  }
  return {functions.begin(), functions.end()};
}

using NativeSorts = OnEachCccl;

TEST_P(NativeSorts, TakeEveryKindOfCallAndLeaveGraphsAndHalvesAsStockDoes) {
  generate(on_every_cccl(
      {made_up_sort("f32.i64", "ascending.offset32", true), made_up_sort("i32.i32", "descending.offset64", true)}));
  const Strings flags{"-arch=compute_90", "-std=c++17", "-DPRIMTUNE_NATIVE", "-Igenerated"};
  ASSERT_TRUE(exits(nvcc("native_sorts.cu", flags + on_logging_runtime() + quickly_with(cccl())), 0));
  expect_launchers_to_name_their_architectures(read_file(path("out")));
  std::map<std::string, LoggedCall> calls = logged_calls();

  const std::string native = "clear +short +long";
  const std::map<std::string, std::string> expected{{"radix", native},
                                                    {"radix with less storage", times(6, "stock")},
                                                    {"radix of a few items", "short"},
                                                    {"radix by some bits", native},
                                                    {"radix by no bits", "stock"},
                                                    {"radix of no segments", ""},
                                                    {"radix in stock's class", times(6, "stock")},
                                                    {"radix in a policy's class", times(7, "policy")},
                                                    {"radix by some bits in a policy's class", times(3, "stock")},
                                                    {"radix in a graph", times(4, "clear") + " short long"},
                                                    {"radix of a few items in a graph", times(5, "clear") + " short"},
                                                    {"radix of two passes in a graph", times(2, "stock")},
                                                    {"by size", native},
                                                    {"by size in a policy's class", "stock"},
                                                    {"by size in a graph", "clear short long"},
                                                    {"by size of a few items in a graph", "clear clear short"},
                                                    {"by size of few segments in a graph", "stock"},
                                                    {"radix by 30", native},
                                                    {"by size between halves", native},
                                                    {"rows of structs", native},
                                                    {"rows by subscript", native},
                                                    {"begins and ends of two types", native},
                                                    {"two types in a policy's class", times(6, "stock")},
                                                    {"two types by size", native},
                                                    {"unaligned structs", times(6, "stock")},
                                                    {"keys", native},
                                                    {"keys in a policy's class", times(6, "stock")}};
  for (const auto& [name, launches] : expected) {
    EXPECT_EQ(outline(calls.at(name)), launches) << name;
  }
  // The keys begin in half 1 and the values in half 2. Stock's digits have six bits.
  const auto halves = [&](const std::string& name) { return calls.at("halves of " + name).reported_bytes; };
  EXPECT_THAT(
      mapped(Strings{"radix by 32", "radix by 30", "radix by 7", "radix by 6", "by size between halves"}, halves),
      ElementsAre(12, 21, 12, 21, 12));

  EXPECT_THAT(primtune({"inspect", "out", "--results", "results.json"}).err,
              HasSubstr("Of 5 call(s) that primtune knows, 5 took a row in this build, 5 of them with native kernels"));
}

TEST_P(NativeSorts, LeaveACallWithoutARowItsStockCode) {
  generate(on_every_cccl({made_up_sort("i32.i32", "ascending.offset32")}));
  const Strings flags = Strings{"-arch=compute_90", "-std=c++17", "-ptx", "-frandom-seed=1"} + quickly_with(cccl());
  const auto code = [&](const Strings& headers) { return functions_in(compiled("sorts_of_keys.cu", headers + flags)); };
  const std::multiset<std::string> stock = code({});
  EXPECT_THAT(stock, Contains(HasSubstr("DeviceSegmentedSortKernelSmall")));
  for (const Strings& headers : {Strings{"-Igenerated"}, Strings{"-Igenerated", "-DPRIMTUNE_NATIVE"}}) {
    EXPECT_TRUE(code(headers) == stock) << headers.back();
  }
}

TEST_P(NativeSorts, CompileInEachBuildOfASearchAndItsConfirmation) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {cccl()}, path("cache"), 1}, {90});
  const MadeUpRow made_up = made_up_sort("bf16.i64", "descending.offset64");
  const Call call = parse_call(parse_workload(made_up.workload), made_up.form);
  const Row row = parse_row(call.workload, made_up.values);
  const Variant variant = builder.variant(Call::first_of(call.workload), row.classes.front().candidate, 0);
  EXPECT_TRUE(variant.build.succeeded()) << variant.build.log;
  const Build shipped = build_as_shipped(builder, {{call, row}});
  ASSERT_TRUE(shipped.succeeded()) << shipped.log;
  EXPECT_NE(occurrences(read_file(shipped.path), made_up.signature()), 0);
  EXPECT_NE(occurrences(read_file(shipped.path), "sort_long_segments"), 0);
}

INSTANTIATE_TEST_SUITE_P(Cccl, NativeSorts, ::testing::ValuesIn(cccl_versions()), version_test_name);

using NativeSortConsumer = Consumer;

TEST_F(NativeSortConsumer, VerifyFindsARowBehindBothCalls) {
  generate({made_up_results({made_up_sort("i32.i32", "ascending.offset32", true)})});
  const Ran ran = primtune({"verify", "--no-gpu", "--native", "--only", "segsort.i32.i32"});
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("\nnative_segsort.i32.i32"));
}

// Warnings are not errors here, since nvcc 13.0 now and then finds a function of this build too large to debug.
TEST_F(NativeSortConsumer, AFatDebugBuildWithRelocatableCodeLinks) {
  generate({made_up_results({made_up_sort("i16.i32", "ascending.offset32")})});
  write_file(path("main.cu"), "int main() {}\n");
  ASSERT_TRUE(
      exits(run({find_toolkit({}).nvcc, "-gencode=arch=compute_75,code=sm_75", "-gencode=arch=compute_90,code=sm_90",
                 "-G", "-rdc=true", "-DTHRUST_CUB_WRAPPED_NAMESPACE=theirs", "-DPRIMTUNE_NATIVE", "-Igenerated",
                 "main.cu", source_path("tests/consumers/programs/sorts_of_keys.cu")}),
            0));
  EXPECT_NE(occurrences(read_file(path("a.out")), "sort_long_segments"), 0);
}

} // namespace
} // namespace primtune::testing
