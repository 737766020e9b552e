// From stored results to exports, other databases and headers.
#include "codegen/headers.hpp"
#include "db/exchange.hpp"
#include "db/sqlite.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

namespace primtune::testing {
namespace {

constexpr const char* scan_header = "generated/primtune/tuning_scan.cuh";

Results results_for(const std::string& workload, int items, std::int64_t time_ms = 1) {
  const MadeUpRow row{workload, "inclusive.offset32",
                      "256 " + std::to_string(items) + " direct default raking none 0 900 direct"};
  Results results = made_up_results({row});
  results.decisions[0].time_ms = time_ms;
  results.trials.push_back({.workload = workload,
                            .form = row.form,
                            .policy = row.policy(),
                            .plan = "plan",
                            .score = 1.25,
                            .samples = made_up_samples(1.25),
                            .time_ms = time_ms});
  return results;
}

std::string replaced(std::string text, const std::string& piece, const std::string& replacement) {
  return text.replace(text.find(piece), piece.size(), replacement);
}

class StoredResults : public Sandbox {
protected:
  void SetUp() override {
    write_results(path("old.json"), {results_for("scan.i32.sum", 19)});
    write_results(path("new.json"), {results_for("scan.i32.sum", 21, 2)});
    write_results(path("other.json"), {results_for("scan.i64.sum", 11)});
    ASSERT_TRUE(exits(primtune({"import", "old.json"}), 0));
    ASSERT_TRUE(exits(primtune({"generate"}), 0));
  }

  [[nodiscard]] std::string exported(const std::string& database = "primtune.db") const {
    const Ran ran = primtune({"export", "--db", database});
    EXPECT_TRUE(exits(ran, 0));
    return ran.out;
  }

  void expect_refusal(const Strings& words, const std::string& message) const {
    SCOPED_TRACE(join(words, " "));
    const FileTree before = tree(".");
    const Ran ran = primtune(words);
    EXPECT_TRUE(exits(ran, 2));
    EXPECT_THAT(ran.err, HasSubstr(message));
    EXPECT_TRUE(tree(".") == before) << "a file was changed";
  }
};

TEST_F(StoredResults, ExportOfATuneSurvivesImportByteForByte) {
  const Strings tune = split("--db tuned.db --out tuned --only rle.i32.i32 --set threads=256 --set delay=none", ' ');
  ASSERT_TRUE(exits(fake(tune, R"({"wrong_output": "items=19"})"), 0));
  ASSERT_TRUE(exits(primtune({"export", "--db", "tuned.db", "-o", "tuned.json"}), 0));
  ASSERT_TRUE(exits(primtune({"import", "--db", "copy.db", "tuned.json"}), 0));
  EXPECT_TRUE(exported("copy.db") == read_file(path("tuned.json")));
  EXPECT_TRUE(exits(primtune({"generate", "--check", "--results", "tuned.json", "--out", "tuned"}), 0));
}

TEST_F(StoredResults, ImportIsIdempotentAndTheNewestDecisionWinsInAnyOrder) {
  ASSERT_TRUE(exits(primtune({"import", "new.json", "other.json", "old.json", "new.json"}), 0));
  ASSERT_TRUE(exits(primtune({"import", "--db", "b.db", "other.json", "new.json", "old.json"}), 0));
  EXPECT_EQ(exported("b.db"), exported());
  EXPECT_EQ(read_export(exported(), "").at(0).trials.size(), 3U);
  ASSERT_TRUE(exits(primtune({"generate", "--db", "b.db"}), 0));
  EXPECT_THAT(read_file(path(scan_header)), HasSubstr("items = 21;"));
}

TEST_F(StoredResults, ImportTakesADatabase) {
  ASSERT_TRUE(exits(primtune({"import", "--db", "copy.db", "primtune.db"}), 0));
  EXPECT_EQ(exported("copy.db"), read_file(path("old.json")));
}

TEST_F(StoredResults, CompactExportDropsOnlyTheSamplesOfTrials) {
  ASSERT_TRUE(exits(primtune({"export", "--compact", "-o", "compact.json"}), 0));
  Results expected = results_for("scan.i32.sum", 19);
  expected.trials[0].samples.clear();
  EXPECT_TRUE(read_export(read_file(path("compact.json")), "") == std::vector{expected});

  ASSERT_TRUE(exits(primtune({"import", "--db", "b.db", "compact.json", "old.json", "compact.json"}), 0));
  EXPECT_EQ(exported("b.db"), exported());
}

TEST_F(StoredResults, BadExportIsRefusedWithTheGoodOnesBesideIt) {
  const std::string good = read_file(path("new.json"));
  for (const std::string& bad :
       {std::string(), std::string("[]"), good.substr(0, good.size() / 2),
        replaced(good, R"("version":3)", R"("version":99)"), replaced(good, "sm_90", "sm_9"),
        replaced(good, "items=21", "items=21; int injected"), replaced(good, "threads=256", "threads=4096"),
        replaced(good, "scan.i32.sum", "../scan.i32.sum"), replaced(good, "inclusive.offset32", "int>{};"),
        replaced(good, R"("comparison":[[)", R"("comparison":[[1,)"),
        replaced(good, R"("comparison":[[)", R"("comparison":[[-)"),
        replaced(good, R"("is_row":true)", R"("is_row":"yes")")}) {
    SCOPED_TRACE(bad.substr(0, 600));
    write_file(path("bad.json"), bad);
    expect_refusal({"import", "other.json", "bad.json"}, "bad.json");
    expect_refusal({"generate", "--results", "bad.json"}, "bad.json");
  }
}

TEST_F(StoredResults, RowWithoutEvidenceIsRefused) {
  Results results = results_for("scan.i32.sum", 21);
  results.decisions[0].comparison.clear();
  write_results(path("bare.json"), {results});
  expect_refusal({"import", "bare.json"}, "no comparison with stock");
}

TEST_F(StoredResults, ForeignAndNewerDatabasesAreRefusedUntouched) {
  sqlite::Connection(path("foreign.db"), true).execute("CREATE TABLE recipes (name TEXT)");
  sqlite::Connection(path("primtune.db"), true).execute("PRAGMA user_version = 99");
  write_file(path("notes.txt"), std::string(1000, 'x'));
  for (const Strings& command :
       {Strings{"import", "new.json"}, Strings{"generate"}, Strings{"show"}, Strings{"export"}}) {
    expect_refusal(command + Strings{"--db", "foreign.db"}, "not a primtune database");
    expect_refusal(command + Strings{"--db", "notes.txt"}, "notes.txt");
    expect_refusal(command, "from a newer primtune");
  }
}

TEST_F(StoredResults, MissingDatabaseIsNotCreatedByAReader) {
  for (const char* command : {"generate", "show", "export"}) {
    expect_refusal({command, "--db", "absent.db"}, "there is no database absent.db");
  }
}

TEST_F(StoredResults, ExportNeverOverwritesADatabase) { expect_refusal({"export", "-o", "primtune.db"}, "overwrite"); }

TEST_F(StoredResults, CheckPrintsTheDifferenceAndWritesNothing) {
  EXPECT_TRUE(exits(primtune({"generate", "--check"}), 0));
  const FileTree before = tree(".");
  const Ran changed = primtune({"generate", "--check", "--results", "new.json"});
  EXPECT_TRUE(exits(changed, 1));
  EXPECT_THAT(changed.out, HasSubstr("-  static constexpr int items = 19;\n+  static constexpr int items = 21;\n"));
  const Ran absent = primtune({"generate", "--check", "--out", "absent"});
  EXPECT_TRUE(exits(absent, 1));
  EXPECT_THAT(absent.out, HasSubstr("missing: absent/primtune/tuning_scan.cuh"));
  EXPECT_TRUE(tree(".") == before);
}

TEST_F(StoredResults, UnchangedHeaderIsNotRewrittenSoNothingRebuilds) {
  const auto long_ago = fs::last_write_time(path(scan_header)) - std::chrono::hours(1);
  fs::last_write_time(path(scan_header), long_ago);
  ASSERT_TRUE(exits(primtune({"generate"}), 0));
  EXPECT_TRUE(fs::last_write_time(path(scan_header)) == long_ago);
}

TEST_F(StoredResults, UnknownRowStaysWithAHintUnlessPruned) {
  const Ran kept = primtune({"generate", "--results", "other.json"});
  ASSERT_TRUE(exits(kept, 0));
  EXPECT_THAT(kept.err, HasSubstr("primtune import"));
  EXPECT_THAT(read_file(path(scan_header)), HasSubstr("items = 19;"));

  ASSERT_TRUE(exits(primtune({"generate", "--results", "other.json", "--prune", "--changes", "changes.md"}), 0));
  EXPECT_THAT(read_file(path(scan_header)), Not(HasSubstr("items = 19;")));
  EXPECT_THAT(read_file(path(scan_header)), HasSubstr("items = 11;"));
  EXPECT_THAT(read_file(path("changes.md")), HasSubstr("| `scan.i32.sum` |"));
}

TEST_F(StoredResults, OnlyItsOwnStaleFilesInsideTheOutputAreRemoved) {
  write_file(path("generated/stale.cuh"), banner);
  write_file(path("generated/taken_over.cuh"), "// mine now\n");
  write_file(path("generated/unlisted.cuh"), "// mine\n");
  write_file(path("outside.cuh"), banner);
  const fs::path manifest = path("generated/primtune/manifest.json");
  write_file(manifest, replaced(read_file(manifest), R"("files":[)",
                                R"("files":["stale.cuh","taken_over.cuh","../outside.cuh",)"));

  EXPECT_THAT(primtune({"generate", "--check"}).out, HasSubstr("stale: generated/stale.cuh"));
  ASSERT_TRUE(exits(primtune({"generate"}), 0));
  EXPECT_FALSE(fs::exists(path("generated/stale.cuh")));
  for (const char* name : {"generated/taken_over.cuh", "generated/unlisted.cuh", "outside.cuh"}) {
    EXPECT_TRUE(fs::exists(path(name))) << name;
  }
}

TEST_F(StoredResults, SomeoneElsesFileIsNeverOverwritten) {
  write_file(path("generated/cub/device/dispatch/dispatch_scan.cuh"), "// the real CUB\n");
  expect_refusal({"generate", "--results", "new.json"}, "was not written by primtune");
}

TEST_F(StoredResults, MissingOrUnreadableResultsLeaveTheHeadersWhole) {
  fs::create_directory(path("folder.json"));
  expect_refusal({"generate", "--results", "new.json", "--results", "absent.json"}, "cannot read absent.json");
  expect_refusal({"generate", "--results", "folder.json"}, "cannot read folder.json");
}

TEST_F(StoredResults, UnwritableOutputLeavesTheHeadersWhole) {
  // Permissions do not stop root, but a file in a directory's place does. A changed header is written before it.
  fs::remove_all(path("generated/primtune/detail"));
  write_file(path("generated/primtune/detail"), "in the way");
  expect_refusal({"generate", "--results", "new.json"}, "generated/primtune/detail");
}

} // namespace
} // namespace primtune::testing
