#include "base/progress.hpp"
#include "codegen/headers.hpp"
#include "codegen/output.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

#include <algorithm>
#include <sstream>

namespace primtune::testing {
namespace {

using ::testing::EndsWith;

constexpr const char* erase = "\r\033[K";
constexpr const char* scan_header = "primtune/tuning_scan.cuh";

MadeUpRow scan_row(int items, const std::string& workload = "scan.i32.sum") {
  return {workload, "inclusive.offset32",
          "256 " + std::to_string(items) + " transpose cg raking backon_jitter 64 900 direct"};
}

Choices choices_of(const std::vector<Results>& results) {
  std::vector<Sourced<Decision>> decisions;
  for (const Results& group : results) {
    for (const Decision& decision : group.decisions) {
      decisions.push_back({group.provenance, decision});
    }
  }
  return choices_from(decisions);
}

std::string scan_header_of(const std::vector<Results>& results) {
  return render_headers(choices_of(results)).at(scan_header);
}

TEST(ProgressLine, OnATerminalNamesWorkloadVariantsBestAndTimeLeft) {
  std::ostringstream out;
  Progress progress(out, 120);
  progress.expect("scan.i32.sum", 4);
  progress.count_variant("scan.i32.sum", 1.25);
  progress.count_variant("scan.i32.sum", 1.1);
  progress.show_activity("scan.i32.sum", "confirming");
  EXPECT_THAT(out.str(),
              HasSubstr(std::string(erase) + "[0/1] scan.i32.sum: confirming, 2 variants, best 1.250x, about "));
  EXPECT_THAT(out.str(), EndsWith("s left"));
  EXPECT_THAT(out.str(), Not(HasSubstr("\n")));
}

TEST(ProgressLine, QuickVariantsAreCountedButSayNothingOfTheTimeLeft) {
  std::ostringstream out;
  Progress progress(out, 120);
  progress.expect("scan.i32.sum", 4);
  progress.count_variant("scan.i32.sum", 1.25, true);
  EXPECT_THAT(out.str(), EndsWith("1 variants, best 1.250x, time left unknown"));
}

TEST(ProgressLine, NeverWrapsAndIsErasedBeforeANoteAndAtTheEnd) {
  std::ostringstream out;
  {
    Progress progress(out, 11);
    progress.count_variant("scan.i32.sum", 0);
    progress.note("a note");
    progress.count_variant("scan.i32.sum", 0);
  }
  EXPECT_EQ(out.str(), std::string("[0/1] scan") + erase + "a note\n[0/1] scan" + erase);
}

TEST(ProgressLine, InALogIsAFewPlainLines) {
  std::ostringstream out;
  {
    Progress progress(out, 0);
    progress.expect("first", 100);
    progress.expect("second", 100);
    for (int i = 0; i < 100; ++i) {
      progress.count_variant("first", 1.1);
    }
    progress.finish("first", "1.100x");
  }
  EXPECT_EQ(out.str(), "[1/2] first: 1.100x\n");
}

TEST(ProgressLine, DurationsHaveTwoUnitsAtMost) {
  EXPECT_EQ(format_duration(Seconds(59.4)), "59s");
  EXPECT_EQ(format_duration(Seconds(59.6)), "1m00s");
  EXPECT_EQ(format_duration(Seconds(3725)), "1h02m");
}

TEST(Printable, KeepsPlainTextAndReplacesWhatCouldEndALineOrDriveATerminal) {
  EXPECT_EQ(printable("NVIDIA H100 (80 GB)"), "NVIDIA H100 (80 GB)");
  EXPECT_EQ(printable("a\nb\rc\033[2Jd\\e?f\xff"), "a_b_c_[2Jd_e_f_");
}

TEST(Headers, RowHasNamedMembersAndItsEvidence) {
  const std::string header = scan_header_of({made_up_results({scan_row(19)})});
  for (const char* piece :
       {"// CCCL 3.0, Made-up GPU: 1.250x stock, worst cell 1.250x", "threads = 256;", "items = 19;",
        "load_algorithm = cub::BLOCK_LOAD_TRANSPOSE;", "load_modifier = cub::LOAD_CG;",
        "scan_algorithm = cub::BLOCK_SCAN_RAKING;", "store_algorithm = cub::BLOCK_STORE_DIRECT;",
        "delay_constructor = cub::detail::exponential_backon_jitter_constructor_t<64, 900>;"}) {
    EXPECT_THAT(header, HasSubstr(piece));
  }
}

TEST(Headers, DependOnNeitherTheOrderNorTheTimeOfTheRecords) {
  const Results first = made_up_results({scan_row(19), scan_row(11, "scan.i64.sum")});
  Results second = first;
  std::ranges::reverse(second.decisions);
  second.decisions[0].time_ms += 1000;
  second.provenance.uuid = "another card of the model";
  EXPECT_TRUE(render_headers(choices_of({first})) == render_headers(choices_of({second})));
}

TEST(Headers, EachArchitectureHasOnlyItsOwnRows) {
  const std::string header =
      scan_header_of({made_up_results({scan_row(19)}, {90}), made_up_results({scan_row(11)}, {80})});
  const std::size_t sm90 = header.find("struct sm90_tuning {}");
  ASSERT_NE(sm90, std::string::npos);
  EXPECT_EQ(occurrences(header, "int items"), 2U);
  EXPECT_THAT(header.substr(0, sm90), HasSubstr("template <> struct sm80_tuning<"));
  EXPECT_THAT(header.substr(0, sm90), HasSubstr("items = 11;"));
  EXPECT_THAT(header.substr(sm90), HasSubstr("items = 19;"));
  EXPECT_THAT(scan_header_of({made_up_results({scan_row(19)})}), Not(HasSubstr("sm80_tuning")));
}

TEST(Headers, CcclVersionsShareARowOnlyIfTheyAgree) {
  const std::string header = scan_header_of({made_up_results({scan_row(19)}, {90}, {2, 8, 0}),
                                             made_up_results({scan_row(19)}, {90}, {3, 0, 1}),
                                             made_up_results({scan_row(11)}, {90}, {3, 2, 0})});
  EXPECT_THAT(header, HasSubstr("#if PRIMTUNE_SM90_CCCL == 208 || PRIMTUNE_SM90_CCCL == 300\n"));
  EXPECT_THAT(header, HasSubstr("#if PRIMTUNE_SM90_CCCL == 302\n"));
  EXPECT_EQ(occurrences(header, "int items"), 2U);
}

TEST(Headers, SignedAndUnsignedTwinsGiveOneSpecialisation) {
  EXPECT_EQ(occurrences(scan_header_of({made_up_results({scan_row(19), scan_row(11, "scan.u32.sum")})}), "int items"),
            1U);
}

TEST(Headers, HostileCardNameStaysInsideItsComment) {
  Results results = made_up_results({scan_row(19)});
  results.provenance.card = "GPU\n#error injected\r#error @injected@ \\";
  const std::string header = scan_header_of({results});
  EXPECT_THAT(header, HasSubstr("// CCCL 3.0, GPU_#error injected_#error @injected@ _: 1.250x"));
  EXPECT_EQ(occurrences(header, "injected"), 2U);
}

TEST(ChangedRows, ListsRowsThatAppearChangeOrGoAndNoOthers) {
  const MadeUpRow kept = scan_row(5, "scan.i8.sum");
  const MadeUpRow gone = scan_row(7, "scan.i16.sum");
  const MadeUpRow added = scan_row(9, "scan.i64.sum");
  Results after = made_up_results({kept, scan_row(21), added});
  after.provenance.card = "A|B";
  const std::string table = changed_rows_table(
      {.before = choices_of({made_up_results({kept, gone, scan_row(19)})}), .after = choices_of({after})});

  EXPECT_EQ(occurrences(table, "\n"), 5U);
  EXPECT_THAT(table, HasSubstr("`" + gone.policy() + "` | stock | not in the results |"));
  EXPECT_THAT(table, HasSubstr("`" + scan_row(19).policy() + "` | `" + scan_row(21).policy() + "` | A\\|B: 1.250x"));
  EXPECT_THAT(table, HasSubstr("| sm_90 | 3.0 | stock | `" + added.policy() + "` |"));
}

TEST(ChangedRows, IsEmptyIfNoneChange) {
  const Choices choices = choices_of({made_up_results({scan_row(19)})});
  EXPECT_EQ(changed_rows_table({.before = choices, .after = choices}), "");
}

} // namespace
} // namespace primtune::testing
