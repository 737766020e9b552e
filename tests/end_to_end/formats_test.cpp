// Every format that primtune has released stays readable.
#include "db/schema.hpp"
#include "db/store.hpp"
#include "support/sandbox.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

class Formats : public Sandbox {
protected:
  // Copies, so that no fault can change the originals.
  void SetUp() override { fs::copy(source_path("tests/formats"), path(), fs::copy_options::recursive); }

  // Oldest first.
  [[nodiscard]] Strings files(const std::string& kind, const std::string& extension, std::size_t first) const {
    const auto name_of_version = [&](std::size_t version) { return kind + std::to_string(version) + extension; };
    Strings names;
    while (fs::exists(path(name_of_version(first + names.size())))) {
      names.push_back(name_of_version(first + names.size()));
    }
    return names;
  }

  [[nodiscard]] Strings databases() const { return files("database-", ".db", 1); }
  [[nodiscard]] Strings exports() const { return files("export-", ".json", 3); }
  [[nodiscard]] std::string newest_export() const { return read_file(path(exports().at(exports().size() - 1))); }
};

TEST_F(Formats, ThereIsADatabaseOfEachVersion) {
  ASSERT_EQ(databases().size(), schema_migrations().size());
  std::int64_t version = 0;
  for (const std::string& name : databases()) {
    EXPECT_EQ(sqlite::Connection(path(name), false).integer("PRAGMA user_version"), ++version);
  }
}

TEST_F(Formats, EachIsReadWholeAndLeftAsItIs) {
  for (const std::string& name : databases() + exports()) {
    SCOPED_TRACE(name);
    const std::string before = read_file(path(name));
    ASSERT_TRUE(exits(primtune({"import", "--db", name + ".imported", name}), 0));
    EXPECT_EQ(primtune({"export", "--db", name + ".imported"}).out, newest_export());
    ASSERT_TRUE(exits(primtune({"generate", "--results", name, "--out", name + ".headers"}), 0));
    EXPECT_THAT(read_file(path(name + ".headers/primtune/tuning_scan.cuh")), HasSubstr("items = 19;"));
    EXPECT_TRUE(read_file(path(name)) == before);
  }
}

TEST_F(Formats, EachThatHoldsSummariesIsReadWholeAndLeftAsItIs) {
  const FileTree before = tree("summarised");
  for (const std::string name : {"summaries-1.json", "database-3.db", "export-4.json"}) {
    SCOPED_TRACE(name);
    ASSERT_TRUE(exits(primtune({"import", "--db", name + ".imported", "summarised/" + name}), 0));
    EXPECT_EQ(primtune({"export", "--db", name + ".imported"}).out, before.at("export-4.json"));
    ASSERT_TRUE(exits(primtune({"generate", "--results", "summarised/" + name, "--out", name + ".headers"}), 0));
    EXPECT_THAT(read_file(path(name + ".headers/primtune/tuning_scan.cuh")), HasSubstr("items = 19;"));
  }
  EXPECT_TRUE(tree("summarised") == before);
}

// As `jq --sort-keys` leaves it: the version comes last, and each provenance between its decisions and its trials.
TEST_F(Formats, AnExportsKeysMayComeInAnyOrder) {
  nlohmann::json sorted = nlohmann::json::parse(newest_export());
  write_file(path("sorted.json"), sorted.dump(2));
  ASSERT_TRUE(exits(primtune({"import", "sorted.json"}), 0));
  EXPECT_EQ(primtune({"export"}).out, newest_export());

  sorted["results"][1]["trials"][2] = 7;
  write_file(path("sorted.json"), sorted.dump());
  EXPECT_THAT(primtune({"import", "sorted.json"}).err, HasSubstr("results[1].trials[2]: a trial is an array"));
  sorted["version"] = 5;
  write_file(path("sorted.json"), sorted.dump());
  EXPECT_THAT(primtune({"import", "sorted.json"}).err, HasSubstr("sorted.json: its format is 5"));
}

TEST_F(Formats, AWriterKeepsEveryFieldOfEachDatabase) {
  for (const std::string& name : databases()) {
    SCOPED_TRACE(name);
    const std::vector<Results> results = Store(path(name), Store::Mode::create).everything();
    EXPECT_EQ(primtune({"export", "--db", name}).out, newest_export());

    // Spelt out, since a reader and a writer that mixed up the same two fields would agree with each other.
    ASSERT_EQ(results.size(), 2U);
    const auto& [provenance, trials, decisions] = results[1];
    EXPECT_EQ(join({provenance.arch.name(), provenance.card, provenance.compiler, provenance.library.name(),
                    provenance.library_hash, provenance.kernel_hash, provenance.uuid, provenance.driver},
                   "|"),
              "sm_90|Made-up GPU|CUDA 13.0.88|3.0.1|0123456789abcdef|fedcba9876543210|00ff|CUDA 13.0");
    ASSERT_EQ(trials.size(), 6U);
    EXPECT_EQ(trials[3].stage, Stage::race);
    EXPECT_EQ(trials[3].resources, (Resources{40, 1024, 8}));
    EXPECT_EQ(std::pair(trials[3].score, trials[3].slowdown), std::pair(1.2, 0.001));
    EXPECT_EQ(trials[3].samples.at(0), (CellSamples{{65536, 0, 1, 2}, 524288, {8160, 8128}, {7904, 7936}}));
    EXPECT_EQ(decisions.at(0).time_ms, 1'790'000'000'006);
    EXPECT_EQ(decisions.at(0).copy_rate, 3'000'000'000'000U);
  }
}

} // namespace
} // namespace primtune::testing
