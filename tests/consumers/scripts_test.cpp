// The scripts, in a small checkout of their own, with the fake GPU and made-up results.
#include "consumers/consumer.hpp"
#include "db/results_files.hpp"
#include "select/selection.hpp"

namespace primtune::testing {
namespace {

using ::testing::StartsWith;

constexpr const char* no_gpu = R"({"arch": 0})";

// It records its arguments and the body, and lists the pull request once one has been made.
constexpr const char* stand_in_gh = R"sh(#!/bin/sh
here=$(dirname "$0")
if [ "$2" = list ]; then
  [ ! -f "$here/calls" ] || echo 7
  exit
fi
echo "$@" >>"$here/calls"
while [ "$1" != --body-file ]; do shift; done
cp "$2" "$here/body"
)sh";

class Scripts : public Sandbox {
protected:
  void SetUp() override {
    fs::create_directory(checkout());
    fs::copy(source_path("scripts"), checkout("scripts"), fs::copy_options::recursive);
    fs::copy(source_path(".gitignore"), checkout(".gitignore"));
    write_results(checkout("db/results/first.json"), {made_up_results({taken_rows()[4]})});
    write_results(checkout("db/results/second.json"), {made_up_results({taken_rows()[5]}, {80})});
    write_file(path("bin/gh"), stand_in_gh);
    fs::permissions(path("bin/gh"), fs::perms::owner_all);
    ASSERT_TRUE(exits(script("regenerate"), 0));
    ASSERT_TRUE(exits(run({"git", "init", "--bare", "remote.git"}), 0));
    git({"init", "-b", "main"});
    git({"remote", "add", "origin", path("remote.git")});
    commit();
  }

  [[nodiscard]] fs::path checkout(const fs::path& relative = {}) const { return path("my checkout") / relative; }

  // From outside the checkout, and with no git identity.
  [[nodiscard]] Ran script(const std::string& name, const Strings& words = {}, const std::string& gpu = "{}") const {
    return run(Strings{"sh", "-c", R"(PATH="$PWD/bin:$PATH" exec env "$@")", "sh", "GIT_CONFIG_GLOBAL=/dev/null",
                       "PRIMTUNE=" + build_path("tests/primtune_on_fakes").string(), "PRIMTUNE_FAKE=" + gpu,
                       checkout("scripts") / name} +
               words);
  }

  [[nodiscard]] Ran retune(const Strings& words = {}) const {
    return script("retune", Strings{"--only", "scan.i32.sum"} + words, R"({"noise": 0})");
  }

  std::string git(const Strings& words) const {
    const Ran ran =
        run(Strings{"git", "-C", checkout(), "-c", "user.name=t", "-c", "user.email=t@example.invalid"} + words);
    EXPECT_TRUE(exits(ran, 0));
    return ran.out;
  }

  void commit() const {
    git({"add", "--all"});
    git({"commit", "-m", "All"});
  }

  [[nodiscard]] std::string uncommitted() const { return git({"status", "--porcelain"}); }
};

TEST_F(Scripts, RegenerateCheckPrintsTheDifferenceAndWritesNothing) {
  EXPECT_TRUE(exits(script("regenerate", {"--check"}), 0));

  fs::remove(checkout("db/results/second.json"));
  const FileTree before = tree(checkout("generated"));
  const Ran ran = script("regenerate", {"--check"});
  EXPECT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("\n-[^\n]*352"));
  EXPECT_EQ(tree(checkout("generated")), before);

  EXPECT_TRUE(exits(script("regenerate"), 0));
  EXPECT_TRUE(exits(script("regenerate", {"--check"}), 0));
}

TEST_F(Scripts, RegenerateRefusesUnknownOptionsAndAbsentResults) {
  EXPECT_TRUE(exits(script("regenerate", {"--chekc"}), 2));
  fs::remove_all(checkout("db/results"));
  const Ran ran = script("regenerate");
  EXPECT_TRUE(exits(ran, 2));
  EXPECT_THAT(ran.err, HasSubstr("there are no results"));
}

TEST_F(Scripts, QuickstartWithNoGpuUsesTheShippedResults) {
  const Ran ran = script("quickstart", {}, no_gpu);
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("nothing was measured"));
  EXPECT_THAT(ran.out, HasSubstr("rbk.i32.i32.sum"));
  EXPECT_THAT(ran.err, Not(HasSubstr("row(s)")));
  EXPECT_EQ(tree(checkout("build/generated")), tree(checkout("generated")));
  EXPECT_EQ(uncommitted(), "");

  fs::remove_all(checkout("build/generated"));
  write_file(checkout("build/generated"), "in the way");
  const Ran blocked = script("quickstart", {}, no_gpu);
  EXPECT_TRUE(exits(blocked, 2));
  EXPECT_THAT(blocked.err, HasSubstr("build/generated"));
}

TEST_F(Scripts, QuickstartTunesUnderBuild) {
  ASSERT_TRUE(exits(script("quickstart", {"--only", "scan.i32.sum"}), 0));
  EXPECT_THAT(read_file(checkout("build/generated/primtune/manifest.json")), HasSubstr("scan.i32.sum"));
  EXPECT_TRUE(fs::exists(checkout("build/primtune.db")));
  EXPECT_FALSE(fs::exists(path("cache")));
  EXPECT_EQ(uncommitted(), "");
}

TEST_F(Scripts, QuickstartDoesNotHideOtherFailures) {
  EXPECT_TRUE(exits(script("quickstart", {"--arch", "sm_80"}), 3));
  EXPECT_TRUE(exits(script("quickstart", {"--bogus"}, no_gpu), 2));
  EXPECT_FALSE(fs::exists(checkout("build/generated")));
}

TEST_F(Scripts, RetuneKeepsEveryOldRecordOnce) {
  ASSERT_TRUE(exits(retune(), 0));
  using ::testing::Key;
  EXPECT_THAT(tree(checkout("db/results")),
              ::testing::ElementsAre(Key("sm_80.json"), Key("sm_80/rle.i32.i64.json"), Key("sm_90.json"),
                                     Key("sm_90/rbk.i32.i32.sum.json"), Key("sm_90/scan.i32.sum.json")));
  EXPECT_EQ(read_decisions({checkout("db/results/sm_80.json")}).size(), 1);
  EXPECT_EQ(std::ranges::count(read_decisions({checkout("db/results/sm_90.json")}), "rbk.i32.i32.sum",
                               [](const Sourced<Decision>& decision) { return decision.record.workload; }),
            1);
  EXPECT_TRUE(exits(script("regenerate", {"--check"}), 0));
}

TEST_F(Scripts, ChangedRowsBecomeOnePullRequest) {
  ASSERT_TRUE(exits(retune(), 0));
  write_file(checkout("notes.txt"), "not for the pull request");
  ASSERT_TRUE(exits(script("propose-tunings"), 0));
  EXPECT_THAT(read_file(path("bin/calls")), StartsWith("pr create --head primtune/retune --base main"));
  const std::string body = read_file(path("bin/body"));
  EXPECT_THAT(body, StartsWith("| Workload |"));
  EXPECT_THAT(body, HasSubstr("| `scan.i32.sum` |"));
  EXPECT_THAT(body, Not(HasSubstr("rbk.")));

  ASSERT_TRUE(exits(run({"git", "clone", "-b", "primtune/retune", "remote.git", "proposed"}), 0));
  EXPECT_EQ(tree("proposed/generated"), tree(checkout("generated")));
  EXPECT_EQ(tree("proposed/db"), tree(checkout("db")));
  EXPECT_FALSE(fs::exists(path("proposed/notes.txt")));

  // A second proposal, whose table is too long for GitHub.
  std::string table = body;
  while (table.size() < 70'000) {
    table += body;
  }
  write_file(checkout("build/retune/changes.md"), table);
  ASSERT_TRUE(exits(script("propose-tunings"), 0));
  EXPECT_EQ(occurrences(read_file(path("bin/calls")), "pr create"), 1);
  EXPECT_THAT(read_file(path("bin/calls")), HasSubstr("pr edit 7"));
  EXPECT_LT(read_file(path("bin/body")).size(), 65'536);
  EXPECT_THAT(read_file(path("bin/body")), HasSubstr("|\n\nThe table is cut short"));
}

TEST_F(Scripts, AnUnchangedMachineGivesNoChurn) {
  // Narrowed so that the first search reaches the fake's best; otherwise the second may find a real gain.
  const Strings narrowed{"--set", "threads=256", "--set", "l2_ns=810"};
  ASSERT_TRUE(exits(retune(narrowed + Strings{"--seed", "1"}), 0));
  commit();
  ASSERT_TRUE(exits(retune(narrowed + Strings{"--seed", "2"}), 0));
  EXPECT_GT(read_decisions({checkout("build/retune/primtune.db")}).size(),
            read_decisions({checkout("db/results/sm_80.json"), checkout("db/results/sm_90.json")}).size());
  EXPECT_EQ(uncommitted(), "") << read_file(checkout("build/retune/changes.md"));
  EXPECT_TRUE(exits(script("propose-tunings"), 0));
  EXPECT_FALSE(fs::exists(path("bin/calls")));
  EXPECT_EQ(git({"ls-remote", "origin"}), "");
}

TEST_F(Scripts, AWinnerThatWaitsForAnotherCardIsKept) {
  const Strings narrowed = split("--only scan.i32.sum --set threads=256 --set items=19,25 --set delay=none", ' ');
  ASSERT_TRUE(exits(script("retune", narrowed), 0));
  ASSERT_TRUE(exits(script("retune", narrowed, R"({"card": "Other GPU", "best_items": 25})"), 0));
  const std::string changes = read_file(checkout("build/retune/changes.md"));
  EXPECT_THAT(changes, HasSubstr("is measured on Made-up GPU"));
  EXPECT_THAT(changes, Not(HasSubstr("| Workload |")));
  EXPECT_FALSE(of_card(read_decisions({checkout("db/results/sm_90.json")}), "Other GPU").empty());
}

TEST_F(Scripts, ARetuneOfEveryCcclResumesWhereItStopped) {
  const Strings words = split("--every-cccl --only rle.i32.i32 --set threads=256 --set items=19 --set delay=none", ' ');
  for (const std::string& version : cccl_versions()) {
    fs::create_directories(checkout("build/cccl") / version);
  }
  // The versions' folders are empty, which stops it after the search.
  EXPECT_NE(script("retune", words).status, 0);
  EXPECT_EQ(uncommitted(), "");

  fs::remove_all(checkout("build/cccl"));
  fs::create_directory_symlink(build_path("cccl"), checkout("build/cccl"));
  const Ran resumed = script("retune", words);
  ASSERT_TRUE(exits(resumed, 0));
  EXPECT_THAT(resumed.err, HasSubstr("resuming"));
  std::set<int> confirmed;
  for (const auto& [provenance, decision] : read_decisions({checkout("db/results/sm_90.json")})) {
    if (decision.workload == "rle.i32.i32" && decision.is_row) {
      confirmed.insert(provenance.library.series());
    }
  }
  EXPECT_EQ(confirmed.size(), cccl_versions().size());
  EXPECT_TRUE(exits(script("regenerate", {"--check"}), 0));
  EXPECT_THAT(script("retune", words).err, Not(HasSubstr("resuming")));
}

TEST_F(Scripts, AFailedRetuneLeavesNothingToPropose) {
  write_file(checkout("build/retune/changes.md"), "from an earlier run");
  EXPECT_TRUE(exits(script("retune", {}, no_gpu), 3));
  EXPECT_EQ(uncommitted(), "");
  EXPECT_TRUE(exits(script("propose-tunings"), 2));
}

} // namespace
} // namespace primtune::testing
