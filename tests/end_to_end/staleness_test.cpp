#include "end_to_end/tuning.hpp"
#include "tune/trial_log.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <iostream>
#include <set>

namespace primtune::testing {
namespace {

class Stale : public Tuning {
protected:
  struct Cost {
    std::size_t builds;
    std::size_t measurements;
    bool was_short;
  };

  // A sweep's settings share builds, so its two or so are left out.
  [[nodiscard]] Cost cost_of(const Strings& words, const std::string& more = "") const {
    const std::int64_t started = now_ms();
    fs::remove(path("log"));
    const Ran ran = fake(words, R"({"log": "log")" + more + "}");
    EXPECT_TRUE(exits(ran, 0));
    std::set<std::string> built;
    for (const auto& [provenance, trial] : trials()) {
      if (trial.time_ms >= started && trial.stage != Stage::sweep) {
        built.insert(trial.policy);
      }
    }
    return {built.size(), jobs().size(), occurrences(ran.err, "a short search") != 0};
  }

  [[nodiscard]] double score() const {
    return nlohmann::json::parse(primtune({"show", "--json"}).out).at("rows").at(0).at("score");
  }
};

TEST_F(Stale, ShowAndGenerateSayWhichRowsAndWhyAndWriteTheSameHeaders) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  EXPECT_THAT(primtune({"generate"}).err, Not(HasSubstr("stale")));
  fs::copy_file(path("primtune.db"), path("current.db"));
  const std::vector<std::array<std::string, 3>> changes{
      {"compiler", "'CUDA 12.9.1'", "the compiler was CUDA 12.9.1 and is "},
      {"library", "library || '9'", "CCCL was "},
      {"library_hash", "'0'", "CCCL's headers have changed"},
      {"kernel_hash", "'0'", "primtune's kernels have changed"},
      {"protocol", "1", "the protocol was 1 and is "}};
  for (const auto& [field, value, words] : changes) {
    fs::copy_file(path("current.db"), path("primtune.db"), fs::copy_options::overwrite_existing);
    rewrite(fmt::format("{} = {}", field, value));
    const Ran generated = primtune({"generate", "--check", "--json"});
    EXPECT_TRUE(exits(generated, 0));
    EXPECT_THAT(generated.err, HasSubstr("4 row(s) are stale (scan.i32.sum): " + words));
    const auto row = nlohmann::json::parse(generated.out).at("rows").at(0);
    const auto causes = row.at("candidates").at(0).at("cards").at("Made-up GPU").at("stale");
    ASSERT_EQ(causes.size(), 1U) << field;
    EXPECT_EQ(causes[0].at("field").get<std::string>(), field);
  }
  EXPECT_EQ(occurrences(primtune({"show"}).out, "(stale)"), 4U);
  EXPECT_THAT(primtune({"show", "scan.i32.sum"}).out, HasSubstr("stale       protocol was 1"));
}

TEST_F(Stale, WhatIsNotAtHandIsNotGuessed) {
  ASSERT_TRUE(exits(fake(grid() + Strings{"--cccl", build_path("cccl/3.5")}), 0));
  const auto shown = [&](const std::string& variable, const std::string& version) {
    const Ran ran = run({"env", variable, build_path("primtune"), "show", "--json", "--cccl", build_path(version)});
    EXPECT_TRUE(exits(ran, 0));
    const auto decision = nlohmann::json::parse(ran.out).at("decisions").at(0);
    return fmt::format("{} {}", decision.at("stale").size(), join(decision.at("unchecked").get<Strings>(), ","));
  };
  rewrite("library_hash = '0'");
  EXPECT_EQ(shown("UNUSED=", "cccl/3.5"), "1 ");
  EXPECT_EQ(shown("UNUSED=", "cccl/3.0"), "0 library");
  rewrite("compiler = 'older', kernel_hash = '0'");
  EXPECT_EQ(shown("CUDA_HOME=absent", "cccl/3.5"), "1 compiler,library");
  EXPECT_TRUE(exits(run({"env", "CUDA_HOME=absent", build_path("primtune"), "generate", "--check"}), 0));
  EXPECT_TRUE(exits(primtune({"show", "--cccl", "absent"}), 2));
}

TEST_F(Stale, ARetuneCostsUnderHalfAndAnotherSeedOrCardSearchesInFull) {
  const Cost cold = cost_of(whole_search());
  const double before = score();
  rewrite("kernel_hash = 'older'");
  fs::copy_file(path("primtune.db"), path("stale.db"));
  const Cost retune = cost_of(whole_search());
  std::cout << fmt::format("cold: {} builds, {} measurements; retune: {}, {}\n", cold.builds, cold.measurements,
                           retune.builds, retune.measurements);
  EXPECT_TRUE(retune.was_short);
  EXPECT_LT(2 * retune.builds, cold.builds);
  EXPECT_LT(2 * retune.measurements, cold.measurements);
  EXPECT_GE(score(), before);
  EXPECT_THAT(primtune({"show"}).err, Not(HasSubstr("stale")));
  EXPECT_THAT(fake(whole_search()).err, HasSubstr("already tuned"));

  const Strings from_stale = whole_search() + Strings{"--db", "stale.db"};
  for (const Cost full : {cost_of(from_stale + Strings{"--seed", "1"}), cost_of(from_stale, R"(, "card": "Other")")}) {
    EXPECT_FALSE(full.was_short);
    // It starts from the stale winner, and so settles sooner than a cold search. A retune is under half of that.
    EXPECT_GT(full.measurements, cold.measurements * 6 / 10);
  }
}

TEST_F(Stale, ARetuneFollowsABestThatHasMoved) {
  const Strings search = narrow_search("10..30");
  ASSERT_TRUE(exits(fake(search), 0));
  ASSERT_EQ(rows_with(19), 4U);
  rewrite("compiler = 'older'");
  const Ran ran = fake(search, R"({"best_items": 23})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("a short search"));
  EXPECT_EQ(rows_with(19), 0U);
  EXPECT_GT(score(), 1.23); // of 1.25 at best; the stale row now has 1.21
}

TEST_F(Stale, ACardMeasuresTheOthersWinnersAgain) {
  const std::string other = R"({"card": "Other GPU", "best_items": 25, "best_gain": 0.3})";
  ASSERT_TRUE(exits(fake(grid("19")), 0));
  ASSERT_TRUE(exits(fake(grid("25"), other), 0));
  ASSERT_TRUE(exits(fake({"--confirm-only"}), 0));
  ASSERT_EQ(rows_with(25), 4U);
  rewrite("compiler = 'older'");
  ASSERT_TRUE(exits(fake({"--confirm-only"}, R"({"wrong_output": "items=25"})"), 0));
  EXPECT_EQ(rows_with(19), 4U);
  const std::string notes = primtune({"show"}).err;
  EXPECT_THAT(notes, HasSubstr("Other GPU: 4 row(s) are stale"));
  EXPECT_THAT(notes, Not(HasSubstr("Made-up GPU")));
}

} // namespace
} // namespace primtune::testing
