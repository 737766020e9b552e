#include "support/made_up.hpp"
#include "support/sandbox.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

using nlohmann::json;

class CommandLine : public Sandbox {
protected:
  // On the fakes, so that a command which is wrongly accepted does not start tuning a real GPU.
  void expect_bad_usage(const std::string& line, const std::string& message) const {
    SCOPED_TRACE(line);
    const Ran ran = fake(split(line, ' '));
    EXPECT_TRUE(exits(ran, 2));
    EXPECT_THAT(ran.err, HasSubstr(message));
    EXPECT_EQ(ran.out, "");
    EXPECT_TRUE(fs::is_empty(path()));
  }

  [[nodiscard]] json json_of(const std::string& line) const {
    const Ran ran = primtune(split(line + " --json", ' '));
    EXPECT_TRUE(exits(ran, 0));
    return json::parse(ran.out);
  }

  // What bash offers for the last of `words`.
  [[nodiscard]] std::string completions(const Strings& words) const {
    const std::string script = R"sh(source <("$0" completion); COMP_WORDS=(primtune "$@"); COMP_CWORD=$#
                                    "$(complete -p primtune | sed 's/.*-F \([^ ]*\).*/\1/')"; echo "${COMPREPLY[*]}")sh";
    return trim(run(Strings{"bash", "-c", script, build_path("primtune")} + words).out);
  }
};

TEST_F(CommandLine, UnknownNamesGetTheNearestSpelling) {
  expect_bad_usage("--arch sm_91", "'sm_91'; did you mean sm_90?");
  expect_bad_usage("--only scan.i32.sun", "'scan.i32.sun'; did you mean scan.i32.sum?");
  expect_bad_usage("--set itmes=7", "'itmes'; did you mean items?");
  expect_bad_usage("--set load=drect", "'drect'; did you mean direct?");
  expect_bad_usage("--search gird", "'gird'; did you mean grid?");
  expect_bad_usage("--serach grid", "'--serach' for `primtune tune`; did you mean --search?");
  expect_bad_usage("genrate", "'genrate'; did you mean generate?");
}

TEST_F(CommandLine, BadValuesAreRefused) {
  expect_bad_usage("--set threads=100", "a multiple of 32");
  expect_bad_usage("--set items", "gives no values");
  expect_bad_usage("--set items=7 --set items=9", "twice");
  expect_bad_usage("--jobs 0", "--jobs");
  expect_bad_usage("--seed -1", "--seed");
  expect_bad_usage("--max-regression 3", "3% or 0.03");
  expect_bad_usage("--cccl absent", "no cub/version.cuh");
  expect_bad_usage("--arch", "--arch");
  expect_bad_usage("import", "name the exports");
  expect_bad_usage("generate --db a.db --results b.json", "not both");
}

TEST_F(CommandLine, HugeGridIsRefusedWithAWayToNarrowIt) { expect_bad_usage("--search grid", "--set items=7..24"); }

TEST_F(CommandLine, HelpAndVersionGoToStandardOutput) {
  EXPECT_THAT(primtune({"--help"}).out, HasSubstr("Commands:"));
  EXPECT_THAT(primtune({"generate", "--help"}).out, HasSubstr("--check"));
  EXPECT_THAT(primtune({"--version"}).out, ::testing::MatchesRegex("primtune [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(CommandLine, ListGivesEachWorkloadWithItsNarrowedSpace) {
  EXPECT_EQ(json_of("list").at("workloads").size(), 40U);
  const json listed =
      json_of("list --only scan.i32.sum --set threads=128 --set items=7..9 --set load=direct "
              "--set modifier=ca --set scan=raking --set store=direct --set delay=none --set l2_ns=0,450");
  EXPECT_EQ(listed.dump(), R"({"workloads":[{"axes":{"delay":["none"],"delay_ns":[0],"items":[7,8,9],"l2_ns":[0,450],)"
                           R"("load":["direct"],"modifier":["ca"],"scan":["raking"],"store":["direct"],)"
                           R"("threads":[128]},"builds":3,"name":"scan.i32.sum","policies":6}]})");
}

TEST_F(CommandLine, ShowGivesEachDecisionWithItsEvidence) {
  const MadeUpRow row{"scan.i32.sum", "inclusive.offset32", "256 19 direct default raking none 0 900 direct"};
  write_results(path("r.json"), {made_up_results({row}, {90}), made_up_results({row}, {80})});
  const json decisions = json_of("show --results r.json --arch sm_80").at("decisions");
  ASSERT_EQ(decisions.size(), 1U);
  const json& decision = decisions.at(0);
  const std::map<std::string, std::string> texts{{"workload", row.workload}, {"form", row.form},
                                                 {"policy", row.policy()},   {"arch", "sm_80"},
                                                 {"cccl", "3.0.1"},          {"card", "Made-up GPU"}};
  for (const auto& [key, text] : texts) {
    EXPECT_EQ(decision.at(key).get<std::string>(), text);
  }
  EXPECT_TRUE(decision.at("is_row").get<bool>());
  // 8 bytes for each of 2^28 items in 722 microseconds, of 3 TB/s.
  EXPECT_NEAR(decision.at("copy_share").get<double>(), 0.991, 1e-3);
  const json& comparison = decision.at("comparison");
  EXPECT_NEAR(comparison.at("score").get<double>(), 1.25, 1e-3);
  EXPECT_EQ(comparison.at("interval").size(), 2U);
  EXPECT_EQ(comparison.at("cells").at(0).at("items").get<int>(), 256);
}

TEST_F(CommandLine, DoctorGivesARemedyForEachThingThatIsMissing) {
  const Ran ran = run(Strings{"env", "CUDA_HOME=absent"} + on_fakes({"doctor"}, R"({"arch": 0})"));
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.out, HasSubstr("CUDA_HOME is absent, which has no bin/nvcc and no NVRTC. Install the CUDA Toolkit"));
  EXPECT_THAT(ran.out, HasSubstr("Tuning needs a GPU"));
}

TEST_F(CommandLine, DoctorSucceedsWhenNothingIsMissing) {
  const Ran ran = fake({"doctor"});
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("Made-up GPU (sm_90)"));
}

TEST_F(CommandLine, CompileReportsResourcesPrunesAndCaches) {
  const std::string line = "compile --arch sm_80 --only scan.i32.sum --limit 2 --jobs 1 --set threads=128,1024 "
                           "--set items=15 --set load=warp_transpose --set modifier=default --set scan=warp_scans "
                           "--set store=warp_transpose";
  const auto statuses = [](const json& variants) {
    Strings names;
    for (const json& variant : variants) {
      names.push_back(variant.at("status").get<std::string>());
    }
    return names;
  };
  const json first = json_of(line).at("variants");
  ASSERT_EQ(statuses(first), (Strings{"compiled", "compiled", "pruned"}));
  EXPECT_TRUE(first.at(0).at("is_stock").get<bool>());
  EXPECT_GT(first.at(1).at("registers").get<int>(), 15);
  EXPECT_GE(first.at(1).at("shared_bytes").get<int>(), 128 * 15 * 4);
  EXPECT_THAT(first.at(2).at("detail").get<std::string>(), HasSubstr("shared memory"));

  const json second = json_of(line).at("variants");
  ASSERT_EQ(statuses(second), (Strings{"cached", "cached", "pruned"}));
  EXPECT_EQ(second.at(1).at("registers").get<int>(), first.at(1).at("registers").get<int>());
}

TEST_F(CommandLine, BrokenCcclIsOneSetUpErrorAndNothingIsCached) {
  write_file(path("broken/cub/version.cuh"), "#define CUB_VERSION 300001\n");
  const Ran ran = primtune({"compile", "--arch", "sm_80", "--cccl", "broken"});
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_EQ(occurrences(ran.err, "does not compile"), 1U) << ran.err;
  EXPECT_EQ(ran.out, "");
  EXPECT_EQ(tree(".").size(), 1U);
}

TEST_F(CommandLine, AnArchitectureThatTheToolkitLacksIsNamed) {
  // CUDA 13 dropped the first and added the second.
  std::string errors;
  for (const char* arch : {"sm_70", "sm_110"}) {
    if (errors.empty()) {
      const Ran ran = primtune({"compile", "--arch", arch, "--only", "rle.i8.i32", "--limit", "1", "--jobs", "1"});
      errors = ran.status == 3 ? ran.err : "";
    }
  }
  EXPECT_THAT(errors, ::testing::ContainsRegex("does not compile for sm_(70|110). It knows: .*sm_90"));
}

TEST_F(CommandLine, BashCompletesCommandsOptionsAndValues) {
  EXPECT_EQ(completions({"gen"}), "generate");
  EXPECT_EQ(completions({"generate", "--ch"}), "--check --changes");
  EXPECT_EQ(completions({"--sea"}), "--search");
  EXPECT_EQ(completions({"--search", "g"}), "grid");
  EXPECT_EQ(completions({"list", "--only", "scan.i32"}), "scan.i32.sum scan.i32.max");
  EXPECT_EQ(completions({"show", "ntr.i8"}), "ntr.i8.i32");
}

} // namespace
} // namespace primtune::testing
