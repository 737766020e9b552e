// What the commands say to a near miss.
#include "end_to_end/tuning.hpp"
#include "support/made_up.hpp"

namespace primtune::testing {
namespace {

class Messages : public Tuning {
protected:
  [[nodiscard]] std::string refusal_of(const std::string& line) const {
    const Ran ran = fake(split(line, ' '));
    EXPECT_TRUE(exits(ran, 2)) << line;
    return ran.err;
  }
};

TEST_F(Messages, ACardsNameSuggestsItsArchitectureOrNothing) {
  EXPECT_THAT(refusal_of("--arch h100"), HasSubstr("did you mean sm_90?"));
  EXPECT_THAT(refusal_of("--arch A100"), HasSubstr("did you mean sm_80?"));
  EXPECT_THAT(refusal_of("--arch compute_86"), HasSubstr("did you mean sm_86?"));
  EXPECT_THAT(refusal_of("--arch 4090"), Not(HasSubstr("did you mean")));
}

TEST_F(Messages, ATypesUsualNameSuggestsOurs) {
  EXPECT_THAT(refusal_of("--only scan.float.sum"), HasSubstr("did you mean scan.f32.sum?"));
  EXPECT_THAT(refusal_of("--only rbk.uint8_t.double.plus"), HasSubstr("did you mean rbk.u8.f64.sum?"));
  EXPECT_THAT(refusal_of("--only rle.bfloat16.int"), HasSubstr("did you mean rle.bf16.i32?"));
}

TEST_F(Messages, NothingFarOffIsSuggested) {
  for (const char* line : {"--only pytorch", "--only reduce.f32.sum --set load=direct", "show --workloads extended",
                           "--search random", "--set load=quickly", "benchmark"}) {
    EXPECT_THAT(refusal_of(line), Not(HasSubstr("did you mean"))) << line;
  }
}

TEST_F(Messages, AnOperationWithoutNativeKernelsSaysSo) {
  EXPECT_THAT(refusal_of("--only native_reduce.f32.sum"), HasSubstr("reduce has no native kernels"));
  EXPECT_THAT(primtune({"list", "--native", "--only", "reduce.*"}).err, HasSubstr("--native adds nothing"));
}

TEST_F(Messages, TheStartOfANameSuggestsAGlob) {
  EXPECT_THAT(refusal_of("--only scan"), HasSubstr("did you mean 'scan.*'?"));
  EXPECT_THAT(refusal_of("--only rle.i32"), HasSubstr("did you mean 'rle.i32.*'?"));
}

TEST_F(Messages, AnEmptyFileIsCalledEmpty) {
  write_file(path("empty"), "");
  for (const char* line : {"generate --db empty", "show --db empty", "export --db empty", "import empty"}) {
    EXPECT_THAT(refusal_of(line), HasSubstr("empty is empty")) << line;
  }
}

TEST_F(Messages, AFileGivenToGeneratePointsToTheOption) {
  EXPECT_THAT(refusal_of("generate sm_90.json"), HasSubstr("--results FILE"));
}

TEST_F(Messages, ImportCountsOnlyWhatIsNew) {
  const MadeUpRow row{"rle.i32.i32", "offset32", "256 7 direct default raking none 0 900"};
  write_results(path("one.json"), {made_up_results({row})});
  write_results(path("two.json"), {made_up_results({row}), made_up_results({row}, {80})});
  EXPECT_THAT(primtune({"import", "one.json"}).err, HasSubstr("1 new decisions"));
  EXPECT_THAT(primtune({"import", "one.json"}).err, HasSubstr("no record is new"));
  EXPECT_THAT(primtune({"import", "two.json"}).err, HasSubstr("1 new decisions"));
}

TEST_F(Messages, ATwinIsShownWithTheTrialsBehindItsDecision) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  ASSERT_TRUE(exits(primtune({"export", "-o", "all.json"}), 0));
  const std::string shown = primtune({"show", "scan.i32.sum"}).out;
  EXPECT_THAT(shown, HasSubstr("trials on"));
  EXPECT_EQ(primtune({"show", "scan.u32.sum"}).out, shown);
  EXPECT_EQ(primtune({"show", "scan.u32.sum", "--results", "all.json"}).out, shown);
}

} // namespace
} // namespace primtune::testing
