#include "base/parallel.hpp"
#include "end_to_end/tuning.hpp"

#include <set>

namespace primtune::testing {
namespace {

class CacheOfARun : public Tuning {
protected:
  [[nodiscard]] std::vector<fs::path> entries() const { return entries_of(path("fake-cache/primtune")); }

  [[nodiscard]] Ran with_limit(const std::string& limit, const Strings& words) const {
    return run(Strings{"env", "PRIMTUNE_CACHE_LIMIT=" + limit} + on_fakes(words));
  }
};

TEST_F(CacheOfARun, DamagedEntriesAreBuiltAgain) {
  ASSERT_TRUE(exits(fake(grid() + Strings{"--db", "first.db", "--out", "first"}), 0));
  int damaged = 0;
  for (const fs::path& entry : entries()) {
    if (entry.extension() == ".bin") {
      write_file(entry, std::string(fs::file_size(entry), '\0'));
      ++damaged;
    }
  }
  ASSERT_GT(damaged, 4);
  ASSERT_TRUE(exits(fake(grid()), 0));
  EXPECT_TRUE(tree("generated") == tree("first"));
  for (const auto& [provenance, trial] : trials()) {
    EXPECT_EQ(name_of(trial.outcome), "measured") << trial.detail;
  }
}

TEST_F(CacheOfARun, IsTrimmedToItsLimit) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  ASSERT_GT(entries().size(), 8U);
  ASSERT_TRUE(exits(with_limit("32K", grid()), 0));
  std::uintmax_t bytes = 0;
  for (const fs::path& entry : entries()) {
    bytes += std::max<std::uintmax_t>(fs::file_size(entry), 4096);
  }
  EXPECT_GT(bytes, 0U);
  EXPECT_LE(bytes, 32U * 1024);

  for (const char* limit : {"lots", "-1", "G", "9999999999T"}) {
    const Ran ran = with_limit(limit, grid());
    EXPECT_TRUE(exits(ran, 2)) << limit;
    EXPECT_THAT(ran.err, HasSubstr("PRIMTUNE_CACHE_LIMIT"));
  }
}

// The fake GPU fails on a binary that has gone.
TEST_F(CacheOfARun, RunsThatShareEverythingAndTrimAllTheTimeDoNotDisturbEachOther) {
  const Strings workloads{"scan.i32.sum", "scan.i64.sum", "rle.i32.i32", "rbk.i32.i32.sum"};
  parallel_for(workloads.size(), workloads.size(),
               [&](std::size_t i) { EXPECT_TRUE(exits(with_limit("0", {"--only", workloads[i], "--jobs", "2"}), 0)); });
  EXPECT_TRUE(entries().empty());
  std::set<std::string> tuned;
  for (const auto& [provenance, decision] : decisions()) {
    EXPECT_TRUE(decision.is_row) << decision.reason;
    tuned.insert(decision.workload);
  }
  EXPECT_EQ(tuned.size(), workloads.size());
  EXPECT_TRUE(exits(primtune({"generate", "--check"}), 0));
}

} // namespace
} // namespace primtune::testing
