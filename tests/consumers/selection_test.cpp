#include "consumers/consumer.hpp"

namespace primtune::testing {
namespace {

// programs/selection.cu comes close to each of these, and must take none.
std::vector<MadeUpRow> tempting_rows() {
  return {{"scan.f64.sum", "inclusive.offset32", "32 1 direct default raking none 0 1 direct"},
          {"scan.f64.sum", "exclusive.offset32", "32 1 direct default raking none 0 2 direct"},
          {"scan.i8.sum", "inclusive.offset32", "32 1 direct default raking none 0 3 direct"},
          {"rbk.i64.i32.sum", "offset32", "32 1 direct default raking none 0 4"},
          {"rle.i64.i32", "offset32", "32 1 direct default raking none 0 5"},
          {"ntr.i64.i32", "offset32", "32 1 direct default raking none 0 6 false"}};
}

// The launch bound of the kernel whose name holds `signature`.
std::string threads_of(const std::string& ptx, const std::string& signature) {
  constexpr std::string_view directive = ".maxntid ";
  for (std::size_t at = ptx.find(".entry "); at != std::string::npos; at = ptx.find(".entry ", at + 1)) {
    const std::string head = ptx.substr(at, ptx.find('{', at) - at);
    const std::string name = head.substr(0, head.find('('));
    if (name.find(signature) != std::string::npos && name.find("InitKernel") == std::string::npos) {
      const std::string bound = head.substr(head.find(directive) + directive.size());
      return bound.substr(0, bound.find_first_not_of("0123456789"));
    }
  }
  return "no such kernel";
}

using Selection = OnEachCccl;

TEST_P(Selection, RowsReachTheCallsThatWereMeasuredAndNoOthers) {
  std::vector<MadeUpRow> rows = tempting_rows();
  rows.insert(rows.end(), taken_rows().begin(), taken_rows().end());
  generate(on_every_cccl(rows));

  // drop_in_test.cpp compiles the host's side of these operations on each version.
  const Strings flags{"-arch=compute_90", "-std=c++17", "-ptx", "-Igenerated"};
  const std::string ptx = compiled("selection.cu", flags + quickly_with(cccl()));
  for (const MadeUpRow& row : taken_rows()) {
    EXPECT_EQ(threads_of(ptx, row.signature()), split(row.values, ' ').front()) << row.workload << " " << row.form;
  }
  for (const MadeUpRow& row : tempting_rows()) {
    EXPECT_EQ(occurrences(ptx, row.signature()), 0) << row.workload << " " << row.form;
  }
  // Thrust's iterators must have become pointers, or the kernel is not the one that was measured.
  for (const std::string& line : split(ptx, '\n')) {
    EXPECT_FALSE(line.find(".entry") != std::string::npos && line.find("8primtune") != std::string::npos &&
                 line.find("device_ptr") != std::string::npos &&
                 line.find("policy_selector_from_types") == std::string::npos)
        << line;
  }
}

TEST_P(Selection, ExplicitHubsAndSelectorsNeedNoOverride) {
  generate(on_every_cccl(four_rows()));
  fs::remove_all(path("generated/cub"));

  const std::string ptx =
      compiled("explicit_use.cu", Strings{"-arch=sm_90", "-ptx", "-Igenerated"} + quickly_with(cccl()));
  for (const MadeUpRow& row : four_rows()) {
    EXPECT_EQ(threads_of(ptx, row.signature()), split(row.values, ' ').front()) << row.workload;
  }
}

TEST_P(Selection, EveryKernelCompilesUnderNvrtc) {
  const Ran ran = primtune({"compile", "--arch", "sm_90", "--cccl", cccl(), "--jobs", "1", "--limit", "1", "--set",
                            "items=3", "--only", "scan.f16.max", "--only", "rle.i8.i64", "--only", "ntr.i32.i32",
                            "--only", "rbk.i32.i128.std_plus"});
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_EQ(occurrences(ran.out, "compiled (stock)"), 4);
  EXPECT_EQ(occurrences(ran.out, "compiled\n"), 4);
}

INSTANTIATE_TEST_SUITE_P(Cccl, Selection, ::testing::ValuesIn(cccl_versions()), version_test_name);

} // namespace
} // namespace primtune::testing
