#include "db/results_files.hpp"
#include "end_to_end/tuning.hpp"
#include "model/workload_names.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace primtune::testing {
namespace {

using TuningTheExtendedSuite = Tuning;

TEST_F(TuningTheExtendedSuite, EachOperationIsSearchedShownExportedAndNotTunedAgain) {
  const Strings names{"sbk.i32.f32.sum", "unique.i32",           "ubk.i32.i64",
                      "reduce.f32.sum",  "segreduce.f32.argmax", "segsort.f32.i64"};
  Strings command{"--arch", "sm_90", "--jobs", "2", "--only", "rle.i8.i32"};
  for (const std::string& name : names) {
    command = command + Strings{"--only", name};
  }
  const Ran tuned = fake(command);
  ASSERT_TRUE(exits(tuned, 0));
  EXPECT_THAT(tuned.out, Not(HasSubstr("stale")));
  EXPECT_THAT(tuned.out, Not(HasSubstr("cut to fit")));
  const std::map<std::string, std::size_t> forms{
      {"scan_by_key", 4}, {"unique", 3}, {"reduce", 4}, {"segmented_sort", 4}};
  for (const auto& [header, count] : forms) {
    EXPECT_EQ(occurrences(read_file(path("generated/primtune/tuning_" + header + ".cuh")), "int items = "), count)
        << header;
  }
  EXPECT_THAT(read_file(path("generated/primtune/tuning_reduce.cuh")), HasSubstr("sm90_tuning<f32, argmax, offset64>"));
  EXPECT_THAT(fake(command).err, HasSubstr("7 of 7 workloads are already tuned"));

  const std::string shown = primtune({"show", "segsort.f32.i64"}).out;
  EXPECT_THAT(shown, ::testing::AllOf(HasSubstr("2^24/sparse:256"), Not(HasSubstr("2^28"))));
  const Ran report = primtune({"report"});
  EXPECT_TRUE(exits(report, 0));
  for (const std::string& name : names) {
    EXPECT_THAT(report.out, HasSubstr(name));
  }
  ASSERT_TRUE(exits(primtune({"export", "--latest", "-o", "all.json"}), 0));
  ASSERT_TRUE(exits(primtune({"import", "--db", "copy.db", "all.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--db", "copy.db", "--check"}), 0));
}

using ShippedResults = Tuning;

TEST_F(ShippedResults, AreOfTheWorkloadsThatTheWeeklyJobRetunes) {
  std::set<std::string> shipped;
  for (const auto& [provenance, decision] : read_decisions({source_path("db/results/sm_90.json")})) {
    shipped.insert(workload_of(provenance, decision).plain().name());
  }
  const Ran ran = primtune({"list", "--json", "--workloads", source_path("db/workloads.json")});
  const auto listing = nlohmann::json::parse(ran.out);
  std::set<std::string> listed;
  for (const auto& workload : listing.at("workloads")) {
    listed.insert(parse_workload(workload.at("name").get<std::string>()).plain().name());
  }
  EXPECT_EQ(shipped, listed);
}

} // namespace
} // namespace primtune::testing
