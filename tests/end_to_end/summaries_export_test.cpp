// `export --summaries`, and reading what it writes.
#include "db/results_files.hpp"
#include "end_to_end/tuning.hpp"
#include "support/made_up_search.hpp"

namespace primtune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Key;
using ::testing::StartsWith;

constexpr const char* scan_part = "out/rows/scan.i32.sum.json";

class SummariesExport : public Tuning {
protected:
  void SetUp() override {
    Results results = made_up_search();
    results.decisions.push_back(encoding_with(7, 5));
    write_results(path("full.json"), {results});
    fs::create_directory(path("out"));
    ASSERT_TRUE(exits(primtune({"import", "--db", "full.db", "full.json"}), 0));
    summarise("full.db");
  }

  static Decision encoding_with(int items, std::int64_t time_ms) {
    const std::string values = std::to_string(items) + " direct default raking none 0 900";
    Decision decision = made_up_results({{"rle.i8.i32", "offset32", "256 " + values}}).decisions.front();
    decision.time_ms = time_ms;
    return decision;
  }

  void summarise(const std::string& database, const std::string& index = "out/rows.json") const {
    EXPECT_TRUE(exits(primtune({"export", "--db", database, "--summaries", "-o", index}), 0));
  }

  // Each of `files` is merged by a run of its own.
  [[nodiscard]] std::string export_after_importing(const Strings& files) const {
    fs::remove(path("merged.db"));
    for (const std::string& file : files) {
      EXPECT_TRUE(exits(primtune({"import", "--db", "merged.db", file}), 0));
    }
    return primtune({"export", "--db", "merged.db"}).out;
  }

  // What an import says when `file` has `to` in place of `from`.
  [[nodiscard]] std::string refusal_with(const std::string& file, const std::string& from,
                                         const std::string& to) const {
    const std::string whole = read_file(path(file));
    write_file(path(file), std::string(whole).replace(whole.find(from), from.size(), to));
    const Ran ran = primtune({"import", "out/rows.json"});
    EXPECT_TRUE(exits(ran, 2));
    EXPECT_FALSE(fs::exists(path("primtune.db")));
    write_file(path(file), whole);
    return ran.err;
  }
};

TEST_F(SummariesExport, OpensThoughItRoundsARowsWholeGainAway) {
  Results results = made_up_results({{"rle.i8.i32", "offset32", "256 7 direct default raking none 0 900"}});
  for (CellSamples& each : results.decisions.front().comparison) {
    std::ranges::fill(each.baseline, 1'000'010);
    std::ranges::fill(each.challenger, 1'000'000);
  }
  write_results(path("tie.json"), {results});
  ASSERT_TRUE(exits(primtune({"import", "--db", "tie.db", "tie.json"}), 0));
  summarise("tie.db");
  EXPECT_TRUE(exits(primtune({"import", "out/rows.json"}), 0));
  ASSERT_EQ(decisions().size(), 1U);
  EXPECT_TRUE(decisions().front().record.is_row);
}

TEST_F(SummariesExport, GivesTheRowsThatTheSamplesGiveOnSeveralCards) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  ASSERT_TRUE(exits(fake(grid("13..19"), R"({"card": "Other GPU", "best_items": 15})"), 0));
  ASSERT_TRUE(exits(fake({"--confirm-only"}), 0));
  ASSERT_EQ(rows(), 4U);
  summarise("primtune.db");
  ASSERT_TRUE(exits(primtune({"generate", "--results", "out/rows.json", "--out", "brief"}), 0));
  // The evidence in comments may differ in its last digit.
  const auto code_of = [](const std::string& text) {
    Strings lines = split(text, '\n');
    std::erase_if(lines, [](const std::string& line) { return line.starts_with("//"); });
    return lines;
  };
  EXPECT_EQ(code_of(read_file(path("brief/primtune/tuning_scan.cuh"))), code_of(header()));
}

TEST_F(SummariesExport, KeepsOnlyTheFaultsOfTheTrials) {
  const std::vector<Results> results = read_results(path("out/rows.json"));
  ASSERT_EQ(results.size(), 1U);
  EXPECT_TRUE(results[0].trials == std::vector{made_up_search().trials.at(5)});
  EXPECT_EQ(std::ranges::count(results[0].decisions, true, &Decision::is_summarised), 2);
}

TEST_F(SummariesExport, IsTheSameBytesAfterAnImport) {
  const FileTree first = tree("out");
  EXPECT_THAT(first, ElementsAre(Key("rows.json"), Key("rows/rle.i8.i32.json"), Key("rows/scan.i32.sum.json")));
  ASSERT_TRUE(exits(primtune({"import", "out/rows.json"}), 0));
  fs::create_directory(path("again"));
  summarise("primtune.db", "again/rows.json");
  EXPECT_EQ(tree("again"), first);
}

TEST_F(SummariesExport, ARetuneChangesOnlyItsWorkloadsFileAndTheIndex) {
  const FileTree before = tree("out");
  Results retune = made_up_results({});
  retune.provenance.driver = "newer";
  retune.decisions = {encoding_with(9, 200'000)};
  write_results(path("retune.json"), {retune});
  ASSERT_TRUE(exits(primtune({"import", "out/rows.json", "retune.json"}), 0));
  summarise("primtune.db");
  FileTree changed = tree("out");
  std::erase_if(changed, [&](const auto& file) { return before.at(file.first) == file.second; });
  EXPECT_THAT(changed, ElementsAre(Key("rows.json"), Key("rows/rle.i8.i32.json")));
}

TEST_F(SummariesExport, RemovesOnlyThePartsThatItsOwnIndexListed) {
  write_tree(path("out/rows"), {{"notes.txt", "mine"}, {"scan.i8.sum.json", "mine"}});
  write_results(path("scan.json"), {made_up_search()});
  ASSERT_TRUE(exits(primtune({"import", "scan.json"}), 0));
  fs::copy(path("out/rows.json"), path("out/copy.json"));
  summarise("primtune.db", "out/copy.json");
  EXPECT_TRUE(fs::exists(path("out/rows/rle.i8.i32.json")));
  summarise("primtune.db");
  EXPECT_THAT(tree("out/rows"), ElementsAre(Key("notes.txt"), Key("scan.i32.sum.json"), Key("scan.i8.sum.json")));
}

TEST_F(SummariesExport, SamplesBeatASummaryInEitherOrder) {
  const std::string full = export_after_importing({"full.json"});
  EXPECT_THAT(full, StartsWith(R"({"format":"primtune-results","version":3,)"));
  EXPECT_EQ(export_after_importing({"full.json", "out/rows.json"}), full);
  EXPECT_EQ(export_after_importing({"out/rows.json", "full.json"}), full);
}

TEST_F(SummariesExport, ADatabaseThatHoldsSummariesHasAnExportOfFormatFour) {
  const std::string exported = export_after_importing({"out/rows.json"});
  EXPECT_THAT(exported, StartsWith(R"({"format":"primtune-results","version":4,)"));
  write_file(path("four.json"), exported);
  EXPECT_EQ(export_after_importing({"four.json"}), exported);
  const FileTree first = tree("out");
  summarise("merged.db");
  EXPECT_EQ(tree("out"), first);
}

TEST_F(SummariesExport, ADamagedPartIsNamedWithTheCause) {
  EXPECT_THAT(refusal_with(scan_part, "\"faults\"", "\n<<<<<<< ours\n\"faults\""),
              HasSubstr(std::string(scan_part) + ": it has the marks of a merge conflict"));
  EXPECT_THAT(refusal_with(scan_part, "]}\n", ""), HasSubstr(std::string(scan_part) + ": parse error"));
  EXPECT_THAT(refusal_with(scan_part, "Made-up GPU", "Unknown GPU"),
              HasSubstr(std::string(scan_part) + ": its index has no set-up \"Unknown GPU"));
  EXPECT_THAT(refusal_with(scan_part, "items=19", "items=19};"), HasSubstr("in a record of scan.i32.sum"));
}

TEST_F(SummariesExport, AnIndexMustBeWholeAndListFilesThatAreBesideIt) {
  const std::string index = "out/rows.json";
  EXPECT_THAT(refusal_with(index, "\"parts\"", "\n<<<<<<< ours\n\"parts\""), HasSubstr("marks of a merge conflict"));
  EXPECT_THAT(refusal_with(index, "\"version\":1", "\"version\":2"), HasSubstr("from a newer primtune"));
  EXPECT_THAT(refusal_with(index, "rows/scan", "lost/scan"), HasSubstr("out/lost/scan.i32.sum.json is missing"));
  fs::copy(path(scan_part), path("scan.i32.sum.json"));
  for (const std::string& outside : Strings{"../scan", "rows/../../scan", path("scan")}) {
    EXPECT_THAT(refusal_with(index, "rows/scan", outside), HasSubstr("it lists a file outside its directory"));
  }
}

TEST_F(SummariesExport, NeedsTheNameOfAnIndex) {
  const Ran ran = primtune({"export", "--db", "full.db", "--summaries"});
  EXPECT_TRUE(exits(ran, 2));
  EXPECT_THAT(ran.err, HasSubstr("-o NAME.json"));
}

TEST(ShippedSummaries, StayUnderFiveMegabytes) {
  std::uintmax_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(source_path("db/results"))) {
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  }
  EXPECT_GT(bytes, 0U);
  EXPECT_LT(bytes, 5'000'000U);
}

} // namespace
} // namespace primtune::testing
