#include "base/error.hpp"
#include "compile/cache.hpp"
#include "db/exchange.hpp"
#include "db/schema.hpp"
#include "db/store.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/platform.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"
#include "unit/properties.hpp"

#include <cstdlib>
#include <set>

namespace primtune::testing {
namespace {

using Cache = Sandbox;
using Schema = Sandbox;

int any_below(std::size_t limit) { return static_cast<int>(index_below(limit)); }

template <class Value> Value any_of(const std::vector<Value>& values) {
  return values.at(static_cast<std::size_t>(any_below(values.size())));
}

// Control characters, quotes and backslashes among them.
std::string any_ascii() {
  std::string text(static_cast<std::size_t>(any_below(20)), ' ');
  for (char& letter : text) {
    letter = static_cast<char>(any_below(128));
  }
  return text;
}

std::vector<Results> one_row() {
  return {made_up_results({{"scan.i32.sum", "inclusive.offset32", "256 19 direct default raking none 0 900 direct"}})};
}

TEST(RoundTrip, AnyPolicySurvivesFormattingAndParsing) {
  EXPECT_TRUE(always([] {
    const Workload workload = any_of(standard_workloads());
    const Space space = workload.library().space(workload);
    Policy policy;
    for (const Axis& axis : space.axes) {
      policy.push_back(any_of(axis.values));
    }
    return space.parse(space.format(policy)) == policy;
  }));
}

TEST(RoundTrip, AnyTrialSurvivesAnExportAndTheDatabase) {
  EXPECT_TRUE(always([] {
    std::vector<Results> results = one_row();
    results[0].provenance.card = any_ascii();
    results[0].trials.push_back({.workload = "scan.i32.sum",
                                 .form = "inclusive.offset32",
                                 .stage = static_cast<Stage>(any_below(6)),
                                 .policy = any_ascii(),
                                 .plan = any_ascii(),
                                 .outcome = static_cast<Outcome>(any_below(6)),
                                 .detail = any_ascii(),
                                 .resources = {any_below(256), any_below(50000), any_below(1000)},
                                 .score = any_below(100000) / 30011.0,
                                 .slowdown = any_below(100000) / 70001.0,
                                 .samples = made_up_samples(1 + any_below(3)),
                                 .time_ms = std::int64_t{any_below(1U << 30U)} * 4001});
    const TemporaryDirectory directory;
    Store store(directory.path() / "a.db", Store::Mode::create);
    store.add(results);
    return read_export(write_export(results, false), "x.json") == results && store.everything() == results;
  }));
}

TEST(RoundTrip, AnyTimesSurviveAnExport) {
  EXPECT_TRUE(always([] {
    std::vector<Results> results = one_row();
    const std::int64_t tick = std::int64_t{1} << any_below(40);
    const std::int64_t offset = 1 + any_below(1000);
    const auto any_time = [&] { return offset + (tick * any_below(any_of(std::vector{1U, 8U, 1U << 20U}))); };
    CellSamples& cell = results[0].decisions[0].comparison[0];
    std::ranges::generate(cell.baseline, any_time);
    std::ranges::generate(cell.challenger, any_time);
    return read_export(write_export(results, false), "x.json") == results;
  }));
}

TEST_F(Schema, ALaterMigrationRunsOnceAndKeepsTheData) {
  Store(path("a.db"), Store::Mode::create).add(one_row());
  const Strings later = schema_migrations() + Strings{"ALTER TABLE decisions ADD COLUMN watts INTEGER DEFAULT 700"};
  sqlite::Connection connection(path("a.db"), true);
  migrate(connection, path("a.db"), later);
  migrate(connection, path("a.db"), later);
  EXPECT_EQ(connection.integer("PRAGMA user_version"), static_cast<std::int64_t>(later.size()));
  EXPECT_EQ(connection.integer("SELECT sum(watts) FROM decisions WHERE workload = 'scan.i32.sum'"), 700);
}

TEST_F(Schema, AFailingMigrationRollsBackThoseBeforeIt) {
  Store(path("a.db"), Store::Mode::create).add(one_row());
  sqlite::Connection connection(path("a.db"), true);
  const Strings broken = schema_migrations() + Strings{"DELETE FROM decisions", "DROP TABLE absent"};
  EXPECT_THROW(migrate(connection, path("a.db"), broken), Error);
  EXPECT_EQ(connection.integer("SELECT count(*) FROM decisions"), 1);
  EXPECT_TRUE(Store(path("a.db"), Store::Mode::existing).everything() == one_row());
}

TEST(CacheKey, ChangesWithAllThatGoesIntoABinary) {
  const CompileRequest base{.source = "int x;", .options = {"-a", "-b"}, .headers = {{"h", "1"}}};
  std::vector<CompileRequest> requests(7, base);
  requests[1].source = "int y;";
  requests[2].options = {"-a", "-c"};
  requests[3].options = {"-a-b"};
  requests[4].headers = {{"h", "2"}};
  requests[5].headers = {{"g", "1"}};
  requests[6].product = CompileRequest::Product::library;
  std::set<std::string> keys{BinaryCache::key(base, "another toolchain")};
  for (const CompileRequest& request : requests) {
    keys.insert(BinaryCache::key(request, "toolchain"));
  }
  EXPECT_EQ(keys.size(), requests.size() + 1);
}

TEST(CacheKey, DoesNotChangeWithWhereThingsAre) {
  EXPECT_EQ(BinaryCache::key({.source = "int x;", .compiler = "a", .include_roots = {"b"}, .scratch = "c"}, "t"),
            BinaryCache::key({.source = "int x;"}, "t"));
}

TEST_F(Cache, GivesBackTheBinaryAndItsResources) {
  const BinaryCache cache(path("cache"));
  EXPECT_FALSE(cache.find("key").has_value());
  EXPECT_FALSE(cache.insert("key", "binary", {40, 1024, 8}, 2.5).was_cached);
  const Build found = cache.find("key").value_or(Build{});
  ASSERT_TRUE(found.was_cached);
  EXPECT_EQ(read_file(found.path), "binary");
  EXPECT_EQ(found.resources, (Resources{40, 1024, 8}));
  EXPECT_EQ(found.seconds, 2.5);
  EXPECT_EQ(cache.insert("other key", "binary", {}, 0).path, found.path);
}

TEST_F(Cache, DamagedEntryCountsAsAbsent) {
  const BinaryCache cache(path());
  for (const bool is_binary : {true, false}) {
    const fs::path binary = cache.insert("key", "binary", {}, 0).path;
    const fs::path file = is_binary ? binary.filename() : "key.txt";
    ASSERT_TRUE(cache.find("key").has_value());
    fs::resize_file(path(file), 3);
    EXPECT_FALSE(cache.find("key").has_value()) << file << " cut short";
    fs::remove(path(file));
    EXPECT_FALSE(cache.find("key").has_value()) << file << " removed";
  }
}

TEST(PtxasLog, GivesWhatOneKernelUsesOrTheMostThatAnyDoes) {
  const std::string log = "ptxas info    : Compiling entry function 'primtune_main' for 'sm_90'\n"
                          "    16 bytes stack frame, 12 bytes spill stores, 20 bytes spill loads\n"
                          "ptxas info    : Used 64 registers, used 1 barriers, 12304 bytes smem\n"
                          "ptxas info    : Compiling entry function 'primtune_init' for 'sm_90'\n"
                          "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
                          "ptxas info    : Used 10 registers, used 0 barriers\n";
  const auto resources_in = cuda_compilers().resources_in_log;
  EXPECT_EQ(resources_in(log, ""), (Resources{64, 12304, 12}));
  EXPECT_EQ(resources_in(log, "primtune_main"), (Resources{64, 12304, 12}));
  EXPECT_EQ(resources_in(log, "primtune_init"), (Resources{10, 0, 0}));
  EXPECT_EQ(resources_in(log, "primtune"), Resources{});
  EXPECT_EQ(resources_in("too many registers", ""), Resources{});
}

} // namespace
} // namespace primtune::testing
