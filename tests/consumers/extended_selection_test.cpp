#include "consumers/consumer.hpp"

#include <set>

namespace primtune::testing {
namespace {

// Those that programs/extended_selection.cu takes through the adapters. No stock policy has any of these block sizes.
std::vector<MadeUpRow> adapted_rows() {
  return {{"sbk.i32.i32.sum", "inclusive.offset32", "96 2 direct default raking none 0 10 direct"},
          {"sbk.i32.i16.sum", "exclusive.offset64", "160 2 transpose ca warp_scans fixed 21 20 transpose"},
          {"unique.i32", "offset64", "224 2 warp_transpose cg warp_scans backoff 31 30"},
          {"ubk.i32.i32", "offset32", "352 2 direct cs raking_memoize backon 41 40"},
          {"reduce.i16.max", "offset64", "416 2 1 default raking_commutative_only"},
          {"reduce.i32.sum", "offset32", "992 2 2 ldg warp_reductions"},
          {"segreduce.i32.sum", "offset32", "480 4 4 ca raking"},
          {"segreduce.f32.argmin", "offset64", "544 2 1 default warp_reductions"},
          {"segsort.i32.i32", "descending.offset32", "608 2 5 match direct cs warp_scans 0 0"},
          {"segsort.i8.i32", "descending.offset32", "672 1 4 match direct cs warp_scans 0 0"}};
}

// Those that programs/extended_explicit_use.cuh names.
std::vector<MadeUpRow> named_rows() {
  return {{"sbk.i64.i64.sum", "inclusive.offset32", "608 1 direct default warp_scans none 0 50 direct"},
          {"unique.i64", "offset64", "672 1 direct default warp_scans none 0 60"},
          {"ubk.i64.i64", "offset32", "736 1 direct default warp_scans none 0 70"},
          {"reduce.i64.sum", "offset32", "800 6 2 cs raking"},
          {"segreduce.i64.sum", "offset64", "864 1 1 default warp_reductions"},
          {"segsort.i64.i64", "descending.offset64", "96 2 5 basic warp_transpose cg raking 32 3"}};
}

std::vector<MadeUpRow> extended_rows() {
  std::vector<MadeUpRow> rows = adapted_rows();
  std::ranges::copy(named_rows(), std::back_inserter(rows));
  return rows;
}

std::string block_size(const MadeUpRow& row) { return split(row.values, ' ').front(); }

// Some names end in a number that counts through the whole file.
std::string without_counters(std::string code) {
  for (const std::string_view prefix : {"$L__BB", "__local_depot", "callseq ", "$"}) {
    for (std::size_t at = code.find(prefix); at != std::string::npos; at = code.find(prefix, at)) {
      at += prefix.size();
      code.erase(at, code.find_first_not_of("0123456789", at) - at);
    }
  }
  return code;
}

// Each kernel's PTX by its name.
std::map<std::string, std::string> kernels_in(const std::string& ptx) {
  constexpr std::string_view entry = ".entry ";
  std::map<std::string, std::string> kernels;
  for (std::size_t at = ptx.find(entry); at != std::string::npos; at = ptx.find(entry, at)) {
    at += entry.size();
    const std::size_t open = ptx.find('(', at);
    kernels[ptx.substr(at, open - at)] = without_counters(ptx.substr(open, ptx.find("\n}\n", open) - open));
  }
  return kernels;
}

std::string launch_bound(const std::string& kernel) {
  constexpr std::string_view directive = ".maxntid ";
  const std::size_t at = kernel.find(directive);
  const std::string rest = at == std::string::npos ? "" : kernel.substr(at + directive.size(), 8);
  return rest.substr(0, rest.find_first_not_of("0123456789"));
}

using ExtendedSelection = OnEachCccl;

TEST_P(ExtendedSelection, RowsReachTheCallsThatWereMeasuredAndNoOthers) {
  generate(on_every_cccl(extended_rows()));
  const Strings flags = Strings{"-arch=sm_90", "-std=c++17", "-ptx"} + quickly_with(cccl());
  const auto tuned = kernels_in(compiled("extended_selection.cu", Strings{"-Igenerated", "-DWITH_ROWS"} + flags));
  const auto stock = kernels_in(compiled("extended_selection.cu", flags));

  for (const MadeUpRow& row : extended_rows()) {
    std::set<std::string> bounds;
    for (const auto& [name, code] : tuned) {
      if (occurrences(name, row.signature()) != 0) {
        bounds.insert(launch_bound(code));
        // Thrust's iterators must have become pointers, or the kernel is not the one that was measured.
        EXPECT_THAT(name, Not(HasSubstr("device_ptr")));
      }
    }
    EXPECT_THAT(bounds, ::testing::Contains(block_size(row))) << row.workload;
  }
  EXPECT_GT(stock.size(), 20);
  for (const auto& [name, code] : stock) {
    EXPECT_TRUE(tuned.contains(name) && tuned.at(name) == code) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, ExtendedSelection, ::testing::ValuesIn(cccl_versions()), version_test_name);

using ExtendedVerify = Consumer;

// Verify.EveryShippedRowReachesItsKernel has the other operations.
TEST_F(ExtendedVerify, RowsOfUniqueAndReduceAreFoundInThePublicCallsCode) {
  generate(on_every_cccl(named_rows()));
  const Ran ran =
      primtune({"verify", "--no-gpu", "--only", "unique.*", "--only", "reduce.*", "--cccl", build_path("cccl/3.0")});
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_EQ(occurrences(ran.out, " yes "), 2);
}

// The host's half: which kernel a call launches, and with what block.
class ExtendedLaunches : public OnEachCccl {
protected:
  using Launches = std::map<std::string, std::map<std::string, std::string>>; // call, kernel, block size

  // Each block size must be the one that its kernel was compiled for.
  [[nodiscard]] Launches launches_on(const std::string& arch) const {
    const auto kernels = kernels_in(read_file(path("extended_selection.compute_" + arch + ".ptx")));
    Launches launches;
    for (const auto& [name, call] : logged_calls(arch)) {
      for (const LoggedLaunch& launch : call.launches) {
        launches[name][launch.kernel] = launch.threads;
        EXPECT_THAT(launch_bound(kernels.at(launch.kernel)), ::testing::AnyOf("", launch.threads)) << launch.kernel;
      }
    }
    return launches;
  }
};

TEST_P(ExtendedLaunches, AFatBinaryInAWrappedNamespaceLaunchesRowsOnTheirArchitectureAlone) {
  using namespace ::testing;
  generate(on_every_cccl(adapted_rows()));
  const Strings flags{"-Igenerated",
                      "-DWITH_ROWS",
                      "-DONLY_LAUNCHES",
                      "-DTHRUST_CUB_WRAPPED_NAMESPACE=wrapped",
                      "-gencode=arch=compute_80,code=compute_80",
                      "-gencode=arch=compute_90,code=compute_90",
                      "--keep"};
  ASSERT_TRUE(exits(nvcc("extended_selection.cu", flags + on_logging_runtime() + quickly_with(cccl())), 0));

  Launches hopper = launches_on("90");
  Launches ampere = launches_on("80");
  for (const MadeUpRow& row : adapted_rows()) {
    EXPECT_THAT(hopper[row.workload], Contains(Pair(HasSubstr(row.signature()), block_size(row)))) << row.workload;
    EXPECT_THAT(ampere[row.workload], AllOf(Not(IsEmpty()), Each(Pair(_, Ne(block_size(row)))))) << row.workload;
  }
  EXPECT_THAT(hopper["reduce.i32.sum"], Contains(Pair(HasSubstr("SingleTile"), "256")));
  // Among them are calls that have rows: with stock's storage, in a graph, and sorts that must keep stock.
  EXPECT_THAT(hopper["stock"], AllOf(Not(IsEmpty()), Each(Key(Not(HasSubstr("ILi900E"))))));
}

// One version that takes hubs and one that takes selectors.
INSTANTIATE_TEST_SUITE_P(Cccl, ExtendedLaunches, ::testing::Values(cccl_versions().front(), cccl_versions().back()),
                         version_test_name);

} // namespace
} // namespace primtune::testing
