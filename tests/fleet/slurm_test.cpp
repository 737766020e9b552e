#include "fleet/cluster.hpp"
#include "fleet/replaying.hpp"

namespace primtune::testing {
namespace {

class SlurmScript : public Replaying {
protected:
  [[nodiscard]] Strings script(const std::string& settings = "{}") const {
    return {"env", "PRIMTUNE=" + build_path("tests/primtune_on_fakes").string(), "PRIMTUNE_FAKE=" + settings,
            "XDG_CACHE_HOME=" + path("fake-cache").string(), source_path("scripts/slurm-tune")};
  }
};

TEST_F(SlurmScript, RefusesBadArgumentsBeforeItSubmits) {
  const std::map<std::string, std::string> cases{{"--wait", "--shards takes a whole number"},
                                                 {"--shards 0", "--shards takes a whole number"},
                                                 {"--shards", "--shards needs a value"},
                                                 {"--shards=2 --at-once x", "--at-once takes"},
                                                 {"--shards 2 --work a\\b", "has a backslash"},
                                                 {"--shards 2 --only x", "go after --"},
                                                 {"--shards 2 --sbatch --array=1-9", "sbatch's --array"},
                                                 {"--shards 2 -- --db=x", "--db goes before --"},
                                                 {"--shards 2 -- --shard 1/2", "gives each job its --shard"},
                                                 {"--shards 2 -- --seeed 1", "did you mean --seed"},
                                                 {"--shards 2 -- --budget soon", "--budget soon is not a time"},
                                                 {"--shards 2 -- --arch sm_91", "did you mean sm_90"},
                                                 {"--shards 2 -- --only scan.i32.sun", "did you mean scan.i32.sum"},
                                                 {"--shards 2 -- --set threads=100", "a multiple of 32"},
                                                 {"--shards 2 -- --arch sm_90 --search grid", "narrow its axes"},
                                                 {"--shards 2 -- --workloads absent.json", "absent.json: cannot read"},
                                                 {"--shards 2 -- --device first", "--device first"},
                                                 {"--shards 2 -- --cccl absent", "no cub/version.cuh"},
                                                 {"--shards 2 -- --arch sm_75 --native", "--native needs sm_80"},
                                                 {"--shards 2 -- --confirm-only", "there is no database"},
                                                 {"--shards 2 -- --help", "would tune nothing"},
                                                 {"--shards 2 --db notes", "not a primtune database"},
                                                 {"--shards 2 --out notes/headers", "notes is not a directory"},
                                                 {"--merge nowhere", "is not the directory of a run"}};
  write_file(path("notes"), "These are not results.");
  for (const auto& [words, text] : cases) {
    const Ran ran = run(script() + split(words, ' '));
    EXPECT_TRUE(exits(ran, 2)) << words;
    EXPECT_THAT(ran.err, HasSubstr(text));
  }
  EXPECT_FALSE(fs::exists(path("primtune-runs")));
}

class Slurm : public SlurmScript {
protected:
  void SetUp() override {
    if (!fs::exists(Cluster::root())) {
      GTEST_SKIP() << "there is no Slurm in the build; scripts/test unpacks one";
    }
    cluster_ = std::make_unique<Cluster>();
  }

  [[nodiscard]] Ran submit(const Strings& words, const std::string& settings) const {
    return run(cluster_->environment() + script(settings) + words);
  }

  [[nodiscard]] fs::path only_run(const fs::path& work) const { return fs::directory_iterator(path(work))->path(); }

  [[nodiscard]] bool a_shard_hangs() const {
    const auto has_hung = [&] { return !read_file_if_present(path("hung")).value_or("").empty(); };
    return eventually([&] { return has_hung() || cluster_->is_idle(); }) && has_hung();
  }

  std::unique_ptr<Cluster> cluster_;
};

TEST_F(Slurm, ShardsGiveTheHeadersOfOneRunThoughOneIsRequeued) {
  ASSERT_NO_FATAL_FAILURE(tune_whole());
  const std::string odd = R"(it's a "%j" $dir é)";
  // One shard hangs, once, between its search and its decisions. The third has nothing to do.
  const Ran submitted = submit(Strings{"--shards", "3", "--work", odd + "/runs", "--db", odd + "/all.db", "--out",
                                       odd + "/o\\ut", "--sbatch", "--comment=two words", "--shard-sbatch", "--time=77",
                                       "--", "--time-limit", "900", "--cache", odd + "/cache"} +
                                   search(),
                               replayed(R"("hang": "stock nvcc", "strikes": 1)"));
  ASSERT_TRUE(exits(submitted, 0)) << cluster_->logs();
  const Strings ids = split(trim(submitted.out), ' ');
  ASSERT_EQ(ids.size(), 2U);
  const auto options_of = [&](const std::string& id) {
    return first_lines(cluster_->ask({"squeue", "--noheader", "--states=all", "--format=%k %l", "--jobs", id}), 1);
  };
  EXPECT_EQ(trim(options_of(ids[0])), "two words 1:17:00");
  EXPECT_EQ(trim(options_of(ids[1])), "two words UNLIMITED");

  ASSERT_TRUE(a_shard_hangs()) << cluster_->logs();
  std::string hung_shard;
  const std::string variable = "SLURM_ARRAY_TASK_ID=";
  for (const std::string& entry : split(run({"cat", "/proc/" + read_file(path("hung")) + "/environ"}).out, '\0')) {
    hung_shard = entry.starts_with(variable) ? entry.substr(variable.size()) : hung_shard;
  }
  const fs::path directory = only_run(odd + "/runs");
  EXPECT_GT(trials(directory / ("shard-" + hung_shard + ".db")).size(), 20U);
  ASSERT_EQ(cluster_->ask({"scontrol", "requeue", ids[0] + "_" + hung_shard}), "");

  ASSERT_TRUE(cluster_->drains()) << cluster_->logs();
  const std::string log = read_file(directory / ("shard-" + hung_shard + ".log"));
  EXPECT_THAT(log, HasSubstr("after 0 requeue"));
  EXPECT_THAT(log, HasSubstr("after 1 requeue"));
  ASSERT_THAT(read_file(directory / "merge.log"), HasSubstr("all 3 shard(s) are merged"));
  EXPECT_TRUE(tree(odd + "/o\\ut") == tree("whole"));
  EXPECT_EQ(trials(odd + "/all.db"), trials("whole.db"));
  EXPECT_TRUE(fs::exists(path(odd + "/cache")));
}

TEST_F(Slurm, AFailedShardKeepsTheHeadersAndTheSameCommandFinishes) {
  ASSERT_NO_FATAL_FAILURE(tune_whole());
  const Strings words = Strings{"--shards", "2", "--wait", "--"} + search();
  const Ran failed = submit(words, replayed(R"("out_of_memory": "stock nvcc", "strikes": 1)"));
  ASSERT_TRUE(exits(failed, 1)) << cluster_->logs();
  EXPECT_EQ(occurrences(failed.err, "failed with status 3; see "), 1U) << failed.err;
  EXPECT_FALSE(fs::exists(path("generated")));
  const std::size_t kept = trials("primtune.db").size();
  EXPECT_GT(kept, trials("whole.db").size() * 3 / 4);

  // A shard that is killed leaves no status.
  const fs::path directory = only_run("primtune-runs");
  fs::remove(directory / "shard-2.status");
  const Ran by_hand = run(script() + Strings{"--merge", directory});
  EXPECT_TRUE(exits(by_hand, 1));
  EXPECT_THAT(by_hand.err, HasSubstr("shard 2 did not finish"));

  ASSERT_TRUE(exits(submit(words, replayed()), 0));
  EXPECT_TRUE(tree("generated") == tree("whole"));
  EXPECT_EQ(trials("primtune.db"), trials("whole.db"));
}

TEST_F(Slurm, ACancelledShardIsReportedAndWhatItMeasuredIsKept) {
  const Ran submitted =
      submit(split("--shards 1 -- --only rle.i16.i32 --jobs 2 --time-limit 900", ' '), R"({"hang": "threads="})");
  ASSERT_TRUE(exits(submitted, 0));
  ASSERT_TRUE(a_shard_hangs()) << cluster_->logs();
  ASSERT_EQ(cluster_->ask({"scancel", split(submitted.out, ' ').front()}), "");
  ASSERT_TRUE(cluster_->drains()) << cluster_->logs();
  EXPECT_THAT(read_file(only_run("primtune-runs") / "merge.log"), HasSubstr("shard 1 did not finish"));
  EXPECT_FALSE(trials("primtune.db").empty());
  EXPECT_FALSE(fs::exists(path("generated")));
}

TEST_F(Slurm, ASubmissionThatIsRefusedLeavesNoJob) {
  EXPECT_TRUE(exits(submit({"--shards", "2", "--sbatch", "--partition=none"}, "{}"), 1));
  EXPECT_TRUE(fs::is_empty(path("primtune-runs")));
  const Ran half = submit({"--shards", "2", "--shard-sbatch", "--hold", "--merge-sbatch", "--partition=none"}, "{}");
  EXPECT_TRUE(exits(half, 1));
  EXPECT_THAT(half.err, HasSubstr("the shards are cancelled"));
  EXPECT_TRUE(cluster_->drains());
}

} // namespace
} // namespace primtune::testing
