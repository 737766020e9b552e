// A row's timing on one version of the library serves another on which the machine code is the same.
#include "end_to_end/tuning.hpp"

namespace primtune::testing {
namespace {

class UnchangedCode : public Tuning {
protected:
  void SetUp() override { ASSERT_TRUE(exits(fake(grid(), R"({"machine_code": "same"})"), 0)); }

  // On this GPU the row would gain a third, where it gained a quarter before.
  [[nodiscard]] Ran confirm_elsewhere(const std::string& settings, const Strings& flags = {}) const {
    return fake(Strings{"--confirm-only", "--cccl", build_path("cccl/3.5")} + flags,
                R"({"best_gain": 0.25, )" + settings + "}");
  }

  [[nodiscard]] bool kept_the_timing() const {
    const Decisions all = decisions();
    const Decision& newest = all.back().record;
    EXPECT_TRUE(newest.is_row);
    EXPECT_EQ(all.back().provenance.library.series(), 305);
    return std::ranges::any_of(all, [&](const Sourced<Decision>& earlier) {
      return earlier.provenance.library.series() != 305 && earlier.record.form == newest.form &&
             earlier.record.comparison == newest.comparison;
    });
  }
};

TEST_F(UnchangedCode, KeepsItsTimingAndSaysSo) {
  const Ran ran = confirm_elsewhere(R"("machine_code": "same")");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("4 row(s) were checked but not timed again"));
  EXPECT_TRUE(kept_the_timing());
}

TEST_F(UnchangedCode, IsStillChecked) {
  ASSERT_TRUE(exits(confirm_elsewhere(R"("machine_code": "same", "wrong_output": "items=19")"), 0));
  EXPECT_FALSE(decisions().back().record.is_row);
  EXPECT_THAT(decisions().back().record.reason, HasSubstr("wrong output"));
}

TEST_F(UnchangedCode, IsTimedAgainIfAnythingButTheLibraryDiffers) {
  fs::copy_file(path("primtune.db"), path("first.db"));
  const std::vector<std::pair<std::string, std::string>> changes{
      {R"("machine_code": "other")", "uuid = uuid"},       {R"("machine_code": "")", "uuid = uuid"},
      {R"("machine_code": "same")", "card = 'Other GPU'"}, {R"("machine_code": "same")", "compiler = 'older'"},
      {R"("machine_code": "same")", "kernel_hash = '0'"},  {R"("machine_code": "same")", "protocol = 1"}};
  for (const auto& [settings, assignment] : changes) {
    fs::copy_file(path("first.db"), path("primtune.db"), fs::copy_options::overwrite_existing);
    rewrite(assignment);
    const Ran ran = confirm_elsewhere(settings);
    ASSERT_TRUE(exits(ran, 0));
    EXPECT_THAT(ran.err, Not(HasSubstr("not timed again"))) << settings << assignment;
    EXPECT_FALSE(kept_the_timing()) << settings << assignment;
  }
}

TEST_F(UnchangedCode, SurvivesAnExportButNotACompactOne) {
  for (const Strings& flags : {Strings{}, Strings{"--compact"}}) {
    ASSERT_TRUE(exits(primtune(Strings{"export", "-o", "results.json"} + flags), 0));
    const std::string database = flags.empty() ? "whole.db" : "compact.db";
    ASSERT_TRUE(exits(primtune({"import", "--db", database, "results.json"}), 0));
    const Ran ran = confirm_elsewhere(R"("machine_code": "same")", {"--db", database});
    ASSERT_TRUE(exits(ran, 0));
    EXPECT_EQ(occurrences(ran.err, "not timed again"), flags.empty() ? 1U : 0U);
  }
}

TEST_F(UnchangedCode, DoesNotCoverASortWhoseGraphHidesItsKernels) {
  const Strings sort{"--only", "segsort.f32.i64"};
  ASSERT_TRUE(exits(fake(sort, R"({"machine_code": "same"})"), 0));
  const Ran ran = confirm_elsewhere(R"("machine_code": "same")", sort);
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, Not(HasSubstr("not timed again")));
  EXPECT_FALSE(kept_the_timing());
}

} // namespace
} // namespace primtune::testing
