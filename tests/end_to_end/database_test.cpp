// The database among many writers, and as a damaged, foreign, read-only or remote file.
#include "base/error.hpp"
#include "db/schema.hpp"
#include "end_to_end/forked.hpp"
#include "end_to_end/tuning.hpp"
#include "support/made_up.hpp"

#include <sys/mman.h>

#include <atomic>
#include <deque>
#include <random>

namespace primtune::testing {
namespace {

// What one writer commits at once.
Results batch_of(std::size_t writer, int number) {
  const MadeUpRow row{"scan.i32.sum", "inclusive.offset32", "256 19 direct default raking none 0 900 direct"};
  Results results = made_up_results({row});
  results.provenance.uuid = std::to_string(writer);
  results.decisions[0].time_ms = number;
  for (const Stage stage : {Stage::screen, Stage::race}) {
    results.trials.push_back({.workload = row.workload,
                              .form = row.form,
                              .stage = stage,
                              .policy = row.policy(),
                              .score = 1.25,
                              .samples = made_up_samples(1.25),
                              .time_ms = number});
  }
  return results;
}

TEST_F(Tuning, ThirtyTwoWritersLoseNothingThoughHalfAreKilled) {
  constexpr std::size_t count = 32;
  constexpr int batches = 8;
  using Committed = std::array<std::atomic<int>, count>;
  void* shared = mmap(nullptr, sizeof(Committed), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  Committed& committed = *new (shared) Committed{};

  // They also race to create the file. In each four, one is killed at any moment and one in the middle of a write.
  std::deque<Forked> writers;
  for (std::size_t i = 0; i < count; ++i) {
    writers.emplace_back([&, i] {
      Store store(path("primtune.db"), Store::Mode::create);
      while (i % 4 == 0 || committed[i] < (i % 4 == 1 ? static_cast<int>(i / 4) + 1 : batches)) {
        store.add({batch_of(i, committed[i])});
        ++committed[i];
      }
      if (i % 4 == 1) {
        die_while_writing(path("primtune.db"));
      }
    });
  }
  std::mt19937 random(1);
  for (std::size_t i = 0; i < count; i += 4) {
    ASSERT_TRUE(eventually([&] { return committed[i] > 0 || writers[i].has_ended(); }));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
    writers[i].signal(SIGKILL);
  }
  EXPECT_TRUE(exits(primtune({"show"}), 0)) << "a reader among them";
  for (std::size_t i = 0; i < count; ++i) {
    EXPECT_EQ(writers[i].wait(), i % 4 < 2 ? 128 + SIGKILL : 0) << "writer " << i;
  }

  const std::vector<Results> stored = Store(path("primtune.db"), Store::Mode::existing).everything();
  ASSERT_EQ(stored.size(), count);
  for (const Results& group : stored) {
    const std::size_t writer = std::stoul(group.provenance.uuid);
    const int held = static_cast<int>(group.decisions.size());
    // One may be killed between its commit and its count.
    EXPECT_TRUE(held == committed[writer] || (writer % 4 == 0 && held == committed[writer] + 1)) << writer;
    Results expected{group.provenance, {}, {}};
    for (int number = 0; number < held; ++number) {
      const Results batch = batch_of(writer, number);
      expected.decisions.push_back(batch.decisions[0]);
      expected.trials.insert(expected.trials.end(), batch.trials.rbegin(), batch.trials.rend());
    }
    EXPECT_TRUE(group == expected) << "writer " << writer;
  }
  munmap(shared, sizeof(Committed));
}

class DatabaseFile : public Tuning {
protected:
  void SetUp() override {
    Store(database(), Store::Mode::create).add({batch_of(0, 1), batch_of(1, 2), batch_of(2, 3)});
    write_results(path("more.json"), {batch_of(3, 4)});
  }

  void TearDown() override { fs::permissions(path("store"), fs::perms::owner_all); }

  [[nodiscard]] fs::path database() const { return path("store/a.db"); }

  static std::vector<Strings> readers() {
    return {{"show"}, {"show", "scan.i32.sum"}, {"export"}, {"generate"}, {"generate", "--check"}};
  }

  void expect_refused_untouched(const std::string& message) const {
    const FileTree before = tree("store");
    for (const Strings& command :
         {Strings{"show", "--db"}, Strings{"export", "--db"}, Strings{"generate", "--db"},
          Strings{"import", "more.json", "--db"}, Strings{"import", "--db", "new.db"}, grid() + Strings{"--db"}}) {
      SCOPED_TRACE(join(command, " "));
      const Ran ran = fake(command + Strings{"store/a.db"});
      EXPECT_TRUE(exits(ran, 2));
      EXPECT_THAT(ran.err, HasSubstr("store/a.db"));
      EXPECT_THAT(ran.err, ::testing::ContainsRegex(message));
      EXPECT_TRUE(tree("store") == before) << "a file was changed";
    }
    EXPECT_FALSE(fs::exists(path("new.db")));
    EXPECT_FALSE(fs::exists(path("generated")));
  }

  void overwrite_page_of(const std::string& name, std::size_t offset, const std::string& bytes) const {
    sqlite::Connection connection(database(), false);
    const std::int64_t page = connection.integer("SELECT rootpage FROM sqlite_master WHERE name = '" + name + "'");
    const auto start = static_cast<std::size_t>((page - 1) * connection.integer("PRAGMA page_size"));
    write_file(database(), read_file(database()).replace(start + offset, bytes.size(), bytes));
  }

  // Root may write anything, until it gives up its capabilities.
  [[nodiscard]] Ran unprivileged(const Strings& command) const {
    return run((geteuid() == 0 ? Strings{"setpriv", "--bounding-set=-all", "--inh-caps=-all"} : Strings{}) + command);
  }

  void make_read_only() const {
    for (const fs::path& file : entries_of(path("store"))) {
      fs::permissions(file, fs::perms::owner_read);
    }
    fs::permissions(path("store"), fs::perms::owner_read | fs::perms::owner_exec);
    ASSERT_TRUE(exits(unprivileged({"test", "-r", database()}), 0));
    ASSERT_TRUE(exits(unprivileged({"test", "-w", database(), "-o", "-w", "store"}), 1));
  }

  void expect_readable_after(const std::function<void()>& change) const {
    Strings expected;
    for (const Strings& command : readers()) {
      expected.push_back(primtune(command + Strings{"--db", database()}).out);
    }
    change();
    const FileTree before = tree("store");
    for (std::size_t i = 0; i < readers().size(); ++i) {
      const Ran ran = unprivileged(Strings{build_path("primtune")} + readers()[i] + Strings{"--db", database()});
      EXPECT_TRUE(exits(ran, 0)) << readers()[i][0];
      EXPECT_EQ(ran.out, expected[i]);
    }
    ASSERT_TRUE(exits(unprivileged({build_path("primtune"), "import", database()}), 0));
    EXPECT_EQ(primtune({"export"}).out, expected[2]);
    EXPECT_TRUE(tree("store") == before);
  }

  void kill_a_writer() const {
    const std::string whole = read_file(database());
    ASSERT_EQ(Forked([&] { die_while_writing(database()); }).wait(), 128 + SIGKILL);
    ASSERT_TRUE(read_file(database()).substr(0, whole.size()) != whole);
  }
};

TEST_F(DatabaseFile, OtherFilesAreRefused) {
  // SQLite alone would take the first for an empty database.
  for (const std::string& contents : {std::string("\n"), std::string(8192, 'x'), read_file(path("more.json")) + "]"}) {
    write_file(database(), contents);
    expect_refused_untouched("not a primtune database");
  }
  for (const char* name : {"store", "/dev/null"}) {
    EXPECT_TRUE(exits(primtune({"show", "--db", name}), 2));
  }
}

TEST_F(DatabaseFile, AnotherProgramsJournalIsNotReplayed) {
  fs::remove(database());
  const auto write_and_die = [&] {
    sqlite::Connection connection(database(), true);
    connection.execute("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name TEXT)");
    raise(SIGKILL);
  };
  ASSERT_EQ(Forked(write_and_die).wait(), 128 + SIGKILL);
  ASSERT_TRUE(fs::exists(path("store/a.db-wal")));
  expect_refused_untouched("not a primtune database");
}

TEST_F(DatabaseFile, ANewerOneIsRefusedEvenWithAnUnfinishedWrite) {
  sqlite::Connection(database(), true).execute("PRAGMA user_version = 99");
  kill_a_writer();
  expect_refused_untouched("from a newer primtune");
}

TEST_F(DatabaseFile, OneThatIsCutShortIsRefused) {
  const std::string whole = read_file(database());
  for (const std::size_t size : {whole.size() - 1, whole.size() - 4096, std::size_t{50}}) {
    write_file(database(), whole.substr(0, size));
    expect_refused_untouched("damaged|malformed|not a primtune database");
  }
}

TEST_F(DatabaseFile, DamageIsFoundWhereTheCommandDoesNotRead) {
  overwrite_page_of("trials", 0, std::string(64, '\xFF'));
  expect_refused_untouched("damaged|malformed");
}

TEST_F(DatabaseFile, AnIndexThatDisagreesWithItsTableIsFound) {
  overwrite_page_of("sqlite_autoindex_trials_1", 4096 - 20, "damage");
  expect_refused_untouched("damaged");
}

TEST_F(DatabaseFile, AViewInPlaceOfATableIsNotRun) {
  sqlite::Connection(database(), true)
      .execute("DROP TABLE trials; CREATE VIEW trials AS WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n + 1 "
               "FROM endless) SELECT * FROM endless");
  expect_refused_untouched("table 'trials' is missing or was altered");
}

TEST_F(DatabaseFile, ATriggerIsNotRunAndAUsersOwnIndexDoesNoHarm) {
  sqlite::Connection(database(), true)
      .execute("CREATE INDEX by_score ON trials (score); ANALYZE; "
               "CREATE TRIGGER tidy AFTER INSERT ON decisions BEGIN DELETE FROM trials; END");
  ASSERT_TRUE(exits(primtune({"import", "more.json", "--db", database()}), 0));
  EXPECT_EQ(sqlite::Connection(database(), true).integer("SELECT count(*) FROM trials"), 8);
}

TEST_F(DatabaseFile, DamagedValuesAreRefusedByWhatReadsThem) {
  const std::string whole = read_file(database());
  for (const char* change :
       {"comparison = substr(comparison, 1, 99)", "time_ms = 'noon'", "provenance = provenance + 9",
        R"(comparison = replace(comparison, '"baseline":[', '"baseline":[1,'))"}) {
    write_file(database(), whole);
    sqlite::Connection(database(), true).execute(std::string("UPDATE decisions SET ") + change);
    for (const Strings& command : {Strings{"generate", "--db"}, Strings{"export", "--db"}, Strings{"import"}}) {
      const Ran ran = primtune(command + Strings{"store/a.db"});
      EXPECT_TRUE(exits(ran, 2)) << change;
      EXPECT_THAT(ran.err, HasSubstr("store/a.db is damaged")) << change;
    }
  }
}

TEST_F(DatabaseFile, ReadersNeedNoRightToWrite) {
  expect_readable_after([&] { make_read_only(); });
  const Ran ran = unprivileged({build_path("primtune"), "import", "more.json", "--db", database()});
  EXPECT_TRUE(exits(ran, 2));
  EXPECT_THAT(ran.err, HasSubstr("readonly"));
}

TEST_F(DatabaseFile, ReadersNeedNoRightToUndoAKilledWrite) {
  expect_readable_after([&] {
    kill_a_writer();
    make_read_only();
  });
}

TEST_F(DatabaseFile, AnImportThatFindsNoRoomLeavesItWholeWithoutAJournal) {
  // It is more than SQLite's cache holds.
  Results large = batch_of(3, 4);
  large.trials[0].detail.assign(100'000, 'x');
  large.trials.resize(32, large.trials[0]);
  std::ranges::for_each(large.trials, [time = 0](Trial& trial) mutable { trial.time_ms = ++time; });
  write_results(path("large.json"), {large});
  const FileTree before = tree("store");
  const std::uintmax_t size = fs::file_size(database());
  for (const auto& [room, file] : {std::pair(size + 500'000, "large.json"), std::pair(size - 4096, "more.json")}) {
    const Ran ran =
        run({"prlimit", "--fsize=" + std::to_string(room), build_path("primtune"), "import", file, "--db", database()});
    EXPECT_TRUE(exits(ran, 3));
    EXPECT_THAT(ran.err, HasSubstr("It keeps what it had"));
    EXPECT_TRUE(tree("store") == before) << file;
  }
}

TEST_F(DatabaseFile, AWriterThatIsKilledBeforeItsCommitLeavesItWholeWithoutTheJournal) {
  const std::string before = read_file(database());
  const auto write_and_die = [&] {
    sqlite::Connection connection = open_database(database(), true);
    connection.execute("BEGIN IMMEDIATE; UPDATE trials SET detail = zeroblob(1000000)");
    raise(SIGKILL);
  };
  ASSERT_EQ(Forked(write_and_die).wait(), 128 + SIGKILL);
  EXPECT_TRUE(read_file(database()) == before);
}

TEST_F(DatabaseFile, AReaderMigratesOnlyACopyOfAnOlderOne) {
  const Strings later = schema_migrations() + Strings{"ALTER TABLE decisions ADD COLUMN watts INTEGER DEFAULT 700"};
  const FileTree before = tree("store");
  sqlite::Connection reader = open_database(database(), false, later);
  EXPECT_EQ(reader.integer("SELECT sum(watts) FROM decisions"), 2100);
  EXPECT_THROW(reader.execute("DELETE FROM decisions"), Error);
  EXPECT_TRUE(tree("store") == before);

  open_database(database(), true, later);
  EXPECT_EQ(sqlite::Connection(database(), false).integer("SELECT sum(watts) FROM decisions"), 2100);
}

TEST_F(DatabaseFile, WritersSayWhenItIsOnANetworkFileSystem) {
  const std::string on_nfs = R"({"file_system": 26985})";
  for (const Strings& command : {Strings{"import", "more.json"}, grid()}) {
    const Ran ran = fake(command, on_nfs);
    EXPECT_TRUE(exits(ran, 0));
    EXPECT_EQ(occurrences(ran.err, "warning: primtune.db is on NFS"), 1U) << ran.err;
  }
  EXPECT_THAT(fake({"import", "more.json"}, R"({"file_system": 61267})").err, Not(HasSubstr("warning")));
}

} // namespace
} // namespace primtune::testing
