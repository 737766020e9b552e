#include "fleet/shards.hpp"

#include "fleet/replaying.hpp"
#include "model/workload_names.hpp"
#include "tune/cohorts.hpp"
#include "tune/sharing.hpp"

#include <algorithm>

namespace primtune::testing {
namespace {

TaskList addresses_of(const std::vector<Task>& tasks) {
  TaskList addresses;
  std::ranges::transform(tasks, std::back_inserter(addresses), [](const Task& task) { return &task; });
  return addresses;
}

std::map<const Task*, std::size_t> part_by_task(const std::vector<TaskList>& parts) {
  std::map<const Task*, std::size_t> part_of;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (const Task* task : parts[part]) {
      EXPECT_TRUE(part_of.emplace(task, part).second);
    }
  }
  return part_of;
}

TEST(Cutting, KeepsRelationsTogetherAndPartsEvenWhateverTheOrder) {
  // With a twin, and so more relations than a cohort holds.
  const std::vector<Task> tasks = make_tasks(select_workloads({"*", "scan.u32.sum"}), {});
  const TaskList all = addresses_of(tasks);
  for (const std::size_t count : {1U, 2U, 3U, 4U, 6U, 50U}) {
    const std::vector<TaskList> parts = cut_into_parts(all, count, SearchKind::adaptive);
    const auto part_of = part_by_task(parts);
    ASSERT_EQ(part_of.size(), tasks.size());
    EXPECT_EQ(part_of, part_by_task(cut_into_parts({all.rbegin(), all.rend()}, count, SearchKind::adaptive)));
    for (const Task* first : all) {
      for (const Task* second : all) {
        EXPECT_TRUE(part_of.at(first) == part_of.at(second) || !are_related(first->workload, second->workload));
      }
    }
    const auto [fewest, most] = std::ranges::minmax(parts, {}, &TaskList::size);
    EXPECT_LE(most.size() - fewest.size(), count <= 6 ? 1U : 6U) << count;
  }
}

TEST(Cutting, KeepsWholeCohortsWhenASearchMayRunDry) {
  const std::vector<Task> tasks =
      make_tasks(standard_workloads(), {"threads=256", "items=19", "modifier=default", "delay=none", "l2_ns=900"});
  const std::vector<Cohort> whole = make_cohorts(addresses_of(tasks), 300);
  std::set<Cohort> cut;
  for (const TaskList& part : cut_into_parts(addresses_of(tasks), 4, SearchKind::adaptive)) {
    EXPECT_FALSE(part.empty());
    std::ranges::copy(make_cohorts(part, 300), std::inserter(cut, cut.end()));
  }
  EXPECT_EQ(cut, std::set(whole.begin(), whole.end()));
}

class Shards : public Replaying {};

TEST_F(Shards, TogetherTheyAreTheWholeRunEvenIfOneIsEmpty) {
  ASSERT_NO_FATAL_FAILURE(tune_whole());
  Strings import{"import"};
  for (const std::string number : {"0", "1", "2"}) {
    const Ran ran =
        fake(search() + Strings{"--shard", number + "/3", "--db", number, "--out", "part" + number}, replayed());
    ASSERT_TRUE(exits(ran, 0));
    EXPECT_THAT(ran.err, HasSubstr(number == "0" ? "shard 3/3 has nothing to do" : "has 2 of the 4 workloads"));
    import.push_back(number);
  }
  ASSERT_TRUE(exits(fake(import), 0));
  ASSERT_TRUE(exits(fake({"generate"}), 0));
  EXPECT_TRUE(tree("generated") == tree("whole"));
  EXPECT_EQ(trials("primtune.db"), trials("whole.db"));
}

TEST_F(Shards, AndSeveralGpusMeasureAnotherCardsWinnersAsOneGpuDoes) {
  ASSERT_TRUE(exits(fake(search() + Strings{"--db", "first.db", "--out", "first"}, R"({"card": "First"})"), 0));
  const auto second_card = [&](const std::string& name, const Strings& more) {
    fs::copy_file(path("first.db"), path(name + ".db"));
    EXPECT_TRUE(exits(fake(search() + more + Strings{"--db", name + ".db", "--out", name},
                           R"({"card": "Second", "best_items": 15, "gpus": 2})"),
                      0));
  };
  second_card("whole", {});
  ASSERT_EQ(occurrences(read_file(path("whole/primtune/tuning_run_length_encode.cuh")), "; Second: "), 4U);

  second_card("gpus", {"--device", "all"});
  EXPECT_TRUE(tree("gpus") == tree("whole"));

  second_card("one", {"--shard", "1/2"});
  second_card("two", {"--shard", "2/2"});
  ASSERT_TRUE(exits(fake({"generate", "--results", "one.db", "--results", "two.db"}), 0));
  EXPECT_TRUE(tree("generated") == tree("whole"));
}

TEST_F(Shards, ABadOneIsRefused) {
  for (const char* shard : {"1", "3/2", "-1/2", "0/0", "1/", "/2", "1/2/3", "a/b", "1/100001"}) {
    const Ran ran = fake({std::string("--shard=") + shard});
    EXPECT_TRUE(exits(ran, 2));
    EXPECT_THAT(ran.err, HasSubstr("write it like 2/4"));
  }
}

} // namespace
} // namespace primtune::testing
