#include "model/workload_names.hpp"
#include "tune/cohorts.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace primtune::testing {
namespace {

std::vector<Cohort> cohorts_of(const std::vector<Task>& tasks) {
  std::vector<const Task*> addresses;
  std::ranges::transform(tasks, std::back_inserter(addresses), [](const Task& task) { return &task; });
  return make_cohorts(addresses, 300);
}

TEST(Cohorts, HoldEachWorkloadOnceWithItsRelationsAndOneOperation) {
  const std::vector<Task> tasks = make_tasks(standard_workloads(), {});
  std::map<const Task*, const Task*> first_of_cohort;
  for (const Cohort& cohort : cohorts_of(tasks)) {
    EXPECT_LE(cohort.size(), 5U);
    for (const Task* task : cohort) {
      EXPECT_EQ(task->workload.operation, cohort.front()->workload.operation);
      EXPECT_TRUE(first_of_cohort.emplace(task, cohort.front()).second);
    }
  }
  ASSERT_EQ(first_of_cohort.size(), tasks.size());
  for (const Task& first : tasks) {
    for (const Task& second : tasks) {
      EXPECT_TRUE(!are_related(first.workload, second.workload) || first_of_cohort[&first] == first_of_cohort[&second]);
    }
  }
  EXPECT_TRUE(are_related(parse_workload("scan.i32.max"), parse_workload("scan.f32.sum")));
  EXPECT_FALSE(are_related(parse_workload("rle.i32.i32"), parse_workload("ntr.i32.i32")));
}

TEST(Cohorts, GiveEachNativeSortABuildOfItsOwn) {
  const auto count = [](const std::string& prefix) {
    return cohorts_of(make_tasks(select_workloads({prefix + "segsort.f32.i32", prefix + "segsort.i32.i32"}), {}))
        .size();
  };
  EXPECT_EQ(count("native_"), 2U);
  EXPECT_EQ(count(""), 1U);
}

TEST(Cohorts, ThatMayNeedTheLongestFurtherSearchesComeFirst) {
  const std::vector<Task> tasks = make_tasks(select_workloads({"rle.i32.i32", "scan.i32.sum", "rbk.i32.i32.sum"}), {});
  EXPECT_EQ(mapped(cohorts_of(tasks), [](const Cohort& cohort) { return cohort.front()->workload.name(); }),
            (Strings{"rbk.i32.i32.sum", "scan.i32.sum", "rle.i32.i32"}));
}

TEST(Cohorts, KeepTwinsApart) {
  EXPECT_EQ(cohorts_of(make_tasks(select_workloads({"scan.i32.sum", "scan.u32.sum"}), {})).size(), 2U);
}

} // namespace
} // namespace primtune::testing
