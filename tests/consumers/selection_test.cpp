#include "consumers/consumer.hpp"
#include "model/panel.hpp"
#include "model/workload_names.hpp"
#include "support/one_variant.hpp"

namespace primtune::testing {
namespace {

// programs/selection.cu comes close to each of these, and must take none.
std::vector<MadeUpRow> tempting_rows() {
  return {{"scan.f64.sum", "inclusive.offset32", "32 1 direct default raking none 0 1 direct"},
          {"scan.f32.sum", "exclusive.offset32", "32 1 direct default raking none 0 2 direct"},
          {"scan.i8.sum", "inclusive.offset32", "32 1 direct default raking none 0 3 direct"},
          {"rbk.i64.i32.sum", "offset32", "32 1 direct default raking none 0 4"},
          {"rle.i64.i32", "offset32", "32 1 direct default raking none 0 5"},
          {"ntr.i64.i32", "offset32", "32 1 direct default raking none 0 6 false"},
          {"rbk.i64.constant_i64.sum", "offset32", "32 1 direct default raking none 0 7"}};
}

// One for each call of other_spellings() in programs/selection.cu.
std::vector<MadeUpRow> respelled_rows() {
  std::vector<MadeUpRow> rows{{"scan.i64.sum", "inclusive.offset32"},
                              {"scan.f32.sum", "inclusive.offset32"},
                              {"scan.f32.max", "inclusive.offset32"},
                              {"scan.i32.min", "inclusive.offset32"},
                              {"scan.i64.sum", "exclusive.offset32"},
                              {"scan.f64.sum", "exclusive.offset32"},
                              {"scan.f64.max", "inclusive.offset32"},
                              {"scan.i8.std_plus", "inclusive.offset32"},
                              {"rle.i8.i32", "offset32"},
                              {"rle.discarded_i32.i32", "offset32"},
                              {"rbk.i32.constant_i64.sum", "offset32"},
                              {"rbk.i32.counting_i32.min", "offset32"}};
  int l2_ns = 100;
  for (MadeUpRow& row : rows) {
    row.values = fmt::format("32 1 direct default warp_scans none 0 {}{}", ++l2_ns,
                             row.workload.starts_with("scan") ? " direct" : "");
    row.from = l2_ns % 2 == 0 ? 0 : 4096;
  }
  return rows;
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
  std::vector<MadeUpRow> taken = respelled_rows();
  std::ranges::copy(taken_rows(), std::back_inserter(taken));
  std::vector<MadeUpRow> rows = tempting_rows();
  std::ranges::copy(taken, std::back_inserter(rows));
  rows.push_back(made_up_class_row("scan.any64.any"));
  generate(on_every_cccl(rows));

  // drop_in_test.cpp compiles the host's side of these operations on each version.
  const Strings flags{"-arch=compute_90", "-std=c++17", "--extended-lambda", "-ptx", "-Igenerated"};
  const std::string ptx = compiled("selection.cu", flags + quickly_with(cccl()));
  for (const MadeUpRow& row : taken) {
    EXPECT_EQ(threads_of(ptx, row.signature()), split(row.values, ' ').front()) << row.workload << " " << row.form;
  }
  for (const MadeUpRow& row : tempting_rows()) {
    EXPECT_EQ(occurrences(ptx, row.signature()), 0) << row.workload << " " << row.form;
  }
  EXPECT_EQ(occurrences(ptx, "run_tiles"), 0) << "class rows need the flag";
  // Thrust's iterators must have become pointers, or the kernel is not the one that was measured.
  for (const std::string& line : split(ptx, '\n')) {
    EXPECT_FALSE(line.find(".entry") != std::string::npos && line.find("8primtune") != std::string::npos &&
                 line.find("device_ptr") != std::string::npos &&
                 line.find("policy_selector_from_types") == std::string::npos)
        << line;
  }
}

TEST_P(Selection, ExplicitHubsAndSelectorsNeedNoOverride) {
  std::vector<MadeUpRow> rows = four_rows();
  // They cannot choose by size, and take such a row all the same.
  rows[0].from = rows[2].from = 4096;
  generate(on_every_cccl(rows));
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

TEST_P(Selection, StandInsAndIteratorsCompileUnderNvrtc) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {cccl()}, path("cache"), 1}, {90});
  const Call structs = panel_of(Call::first_of(parse_workload("native_rbk.any32.any256.any")), Effort::race).back();
  const Call counts = Call::first_of(parse_workload("native_rbk.discarded_i32.constant_i64.sum"));
  const Call ranks = Call::first_of(parse_workload("rbk.discarded_i32.counting_i32.min"));
  const Candidate native{structs.workload.searched().front(), {32, 4, 1, 128, 0, 50}};
  const Candidate cubs{&ranks.workload.library(), {32, 1, 0, 0, 2, 0, 0, 450}};
  for (const auto& each : {std::pair(structs, native), {counts, native}, {ranks, cubs}}) {
    const Build build = build_one_variant(builder, each.first, each.second);
    EXPECT_TRUE(build.succeeded()) << each.first.workload.name() << ' ' << each.second.name() << '\n' << build.log;
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, Selection, ::testing::ValuesIn(cccl_versions()), version_test_name);

} // namespace
} // namespace primtune::testing
