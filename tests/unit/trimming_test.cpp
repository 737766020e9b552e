// What is removed from the cache and the temporary directory, and what never is.
#include "base/hash.hpp"
#include "compile/cache.hpp"
#include "support/sandbox.hpp"

namespace primtune::testing {
namespace {

class Trimming : public Sandbox {
protected:
  static constexpr std::uint64_t entry_bytes = std::uint64_t{2} * 4096;

  static std::string key(const std::string& name) { return Hash().add("key").add(name).hex(); }

  static Build add(const BinaryCache& cache, const std::string& name) {
    return cache.insert(key(name), name, {40, 0, 0}, 1);
  }

  void let_pass(std::chrono::hours time) const {
    for (const fs::path& entry : entries_of(path())) {
      fs::last_write_time(entry, fs::last_write_time(entry) - time);
    }
  }
};

TEST_F(Trimming, WhatWasUsedLongestAgoGoesFirst) {
  const BinaryCache cache(path(), 3 * entry_bytes);
  for (const char* name : {"a", "b", "c"}) {
    add(cache, name);
    let_pass(std::chrono::hours(1));
  }
  ASSERT_TRUE(cache.find(key("a")).has_value());
  add(cache, "d");
  for (const std::string name : {"a", "b", "c", "d"}) {
    EXPECT_EQ(cache.find(key(name)).has_value(), name != "b") << name;
  }
}

TEST_F(Trimming, ABinaryInUseOutlastsItsEntry) {
  add(BinaryCache(path()), "found");
  const BinaryCache user(path());
  const Build found = user.find(key("found")).value_or(Build{});
  const Build made = add(user, "made");

  add(BinaryCache(path(), 0), "other");
  EXPECT_FALSE(user.find(key("found")).has_value());
  EXPECT_EQ(read_file(found.path), "found");
  EXPECT_EQ(read_file(made.path), "made");
}

TEST_F(Trimming, OnlyTheCachesOwnFilesAreRemoved) {
  const FileTree others{{"notes.txt", "mine"},
                        {"firmware.bin", "mine"},
                        {".notes.txt.1-0.part", "mine"},
                        {key("named after its digest") + ".txt", "mine"},
                        {key("named after its digest") + ".bin", "mine"}};
  write_tree(path(), others);
  write_file(path("." + key("a") + ".bin.0123456789abcdef-0.part"), "its writer was killed");
  let_pass(abandoned_after + std::chrono::hours(1));
  const std::string in_progress = "." + key("b") + ".bin.0123456789abcdef-1.part";
  write_file(path(in_progress), "");
  const FileLock writer(path(in_progress), FileLock::Wait::no);

  add(BinaryCache(path(), 0), "c");
  EXPECT_TRUE(fs::remove(path(in_progress)));
  EXPECT_EQ(tree("."), others);
}

TEST_F(Trimming, ANoteThatWasChangedOrMovedCountsAsAbsent) {
  const BinaryCache cache(path());
  add(cache, "a");
  std::string note = read_file(path(key("a") + ".txt"));
  write_file(path(key("b") + ".txt"), note);
  EXPECT_FALSE(cache.find(key("b")).has_value());
  write_file(path(key("a") + ".txt"), note.replace(note.find(" 40 "), 4, " 41 "));
  EXPECT_FALSE(cache.find(key("a")).has_value());
}

TEST_F(Trimming, ARunsDirectoryIsRemovedOnlyOnceItsLockIsFree) {
  const RunDirectory live(path());
  write_file(path("primtune-run-nolock/new-lock"), "from a file system without locks");
  write_file(path("primtune-run-backup/primtune.db"), "mine");
  write_file(path("primtune-other/lock"), "");
  let_pass(abandoned_after + std::chrono::hours(1));
  write_file(path("primtune-run-killed/lock"), "");
  fs::create_directory(path("primtune-run-starts"));

  const RunDirectory next(path());
  EXPECT_THAT(entries_of(path()),
              ::testing::UnorderedElementsAre(live.path(), next.path(), path("primtune-other"),
                                              path("primtune-run-starts"), path("primtune-run-backup")));
}

} // namespace
} // namespace primtune::testing
