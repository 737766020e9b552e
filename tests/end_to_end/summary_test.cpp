// What a person is told of the results, and how they are selected.
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

namespace primtune::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::StartsWith;

class Summary : public Sandbox {
protected:
  void SetUp() override {
    const std::string policy = "256 7 direct default raking none 0 9";
    Results results = made_up_results({{"rle.i8.i32", "offset32", policy},
                                       {"rle.i16.i32", "offset32", policy},
                                       {"rbk.i32.i32.sum", "offset32", policy},
                                       {"rbk.i32.i32.sum", "offset64", policy},
                                       made_up_classes("rle.i8.i32", "offset32", 1000, true)});
    results.decisions[1].is_row = results.decisions[3].is_row = false;
    results.decisions[2].comparison = results.decisions[4].comparison = made_up_samples(4);
    write_results(path("results.json"), {results});
  }

  [[nodiscard]] std::string printed(const Strings& words) const {
    const Ran ran = primtune(words + Strings{"--results", "results.json"});
    EXPECT_TRUE(exits(ran, 0));
    return ran.out;
  }
};

// The mean of 2, 1.25 and 1 is 1.357.
TEST_F(Summary, CountsStockAsOneAndListsTheLargestGainsFirst) {
  EXPECT_EQ(
      printed({"show", "--summary"}),
      "sm_90, CCCL 3.0: 2 of 3 workloads are faster than stock, and the mean of all is 1.36x. Those that gain most:\n"
      "  rbk.i32.i32.sum  2.00x\n"
      "  rle.i8.i32       1.25x\n"
      "\n"
      "sm_90, CCCL 3.0, with PRIMTUNE_NATIVE: rle.i8.i32 is 4.00x as fast as stock.\n");
  EXPECT_THAT(printed({"show", "--summary", "--only", "rle.i16.i32"}), HasSubstr("nothing was faster"));
  EXPECT_TRUE(exits(primtune({"show", "--summary", "--json", "--results", "results.json"}), 2));
}

TEST_F(Summary, HasOneLineForAllTheNotesOnStaleRows) {
  const Strings show{"show", "--results", "results.json"};
  EXPECT_THAT(primtune(show).err, HasSubstr("row(s) are stale"));
  EXPECT_THAT(split(trim(primtune(show + Strings{"--summary"}).err), '\n'),
              ::testing::ElementsAre(HasSubstr("Without --summary")));
}

TEST_F(Summary, AWorkloadFileSelectsWhatIsShownAndReported) {
  write_file(path("mine.json"), R"({"workloads": ["rle.u8.i32", "scan.i32.sum"]})");
  for (const char* command : {"show", "report"}) {
    const std::string text = printed({command, "--workloads", "mine.json"});
    EXPECT_THAT(text, HasSubstr("native_rle.i8.i32")) << command;
    EXPECT_THAT(text, Not(HasSubstr("rbk.i32.i32.sum"))) << command;
    EXPECT_THAT(printed({command, "--workloads", "standard", "--only", "rbk.*"}), Not(HasSubstr("rle.i8.i32")));
  }
}

TEST_F(Summary, TuningLeadsWithItAndLeavesALongTableToShow) {
  use_plain_programs();
  const Ran few = fake({"--only", "rle.i8.i32"});
  EXPECT_THAT(few.out, StartsWith("sm_90, CCCL 3.0: rle.i8.i32 is 1."));
  EXPECT_THAT(few.out, HasSubstr("worst cell"));

  const Ran many = fake({"--only", "scan.i*", "--out", "my rows", "--db", "mine.db"});
  EXPECT_THAT(many.out, ContainsRegex("^sm_90, CCCL 3.0: 7 of 7 workloads"));
  EXPECT_THAT(many.out, Not(HasSubstr("worst cell")));
  EXPECT_THAT(many.out, HasSubstr("primtune show --db mine.db\n"));
  EXPECT_THAT(many.out, HasSubstr("primtune verify -- -arch=sm_90 -I 'my rows'\n"));
}

} // namespace
} // namespace primtune::testing
