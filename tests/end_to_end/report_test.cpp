// `primtune report`, and its page as Chromium renders it.
#include "db/store.hpp"
#include "end_to_end/browser.hpp"
#include "end_to_end/shipped_in_full.hpp"
#include "support/made_up_search.hpp"
#include "support/sandbox.hpp"

#include <set>

namespace primtune::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The made-up search, a form that keeps stock, and a second card, with `text` in every field that is free text.
std::vector<Results> results_saying(const std::string& text) {
  Results results = made_up_search();
  Provenance& source = results.provenance;
  source.card = source.compiler = source.driver = source.uuid = source.library_hash = source.kernel_hash = text;
  Decision& row = results.decisions[0];
  row.reason = row.origin.search = text;
  row.stock_policy += " " + text;
  Decision kept = row;
  kept.form = "exclusive.offset32";
  kept.is_row = false;
  results.decisions.push_back(kept);
  for (Trial& trial : results.trials) {
    trial.detail = trial.plan = text;
  }
  Results other_card = made_up_search();
  other_card.provenance.card = "A" + text;
  other_card.decisions[0].time_ms += 1;
  return {results, other_card};
}

class Report : public Sandbox {
protected:
  [[nodiscard]] std::string page_of(const Strings& options) const {
    const Ran ran = primtune(Strings{"report"} + options);
    EXPECT_TRUE(exits(ran, 0));
    return ran.out;
  }

  // Each page that is shown loads nothing but itself, and leaves the console empty.
  void show(Browser& browser, const Strings& options) const {
    fs::remove(path("report.html"));
    ASSERT_TRUE(exits(primtune(Strings{"report", "-o", "report.html"} + options), 0));
    browser.open(path("report.html"));
    browser.evaluate(read_file(source_path("tests/end_to_end/report_probes.js")));
    EXPECT_THAT(browser.requests(), ElementsAre("file://" + path("report.html").string()));
    EXPECT_THAT(browser.complaints(), IsEmpty());
    EXPECT_THAT(Strings(browser.evaluate("deadLinks()")), IsEmpty());
  }

  void show_results(Browser& browser, const std::vector<Results>& results) const {
    Store(path("shown.db"), Store::Mode::create).add(results);
    show(browser, {"--db", "shown.db"});
    fs::remove(path("shown.db"));
  }
};

TEST_F(Report, IsTheSameFromAnExportAndFromItsDatabase) {
  write_results(path("results.json"), results_saying("text"));
  ASSERT_TRUE(exits(primtune({"import", "results.json"}), 0));
  const std::string page = page_of({});
  EXPECT_THAT(page, HasSubstr("1.250×"));
  EXPECT_EQ(page_of({"--results", "results.json"}), page);
  EXPECT_EQ(page_of({"--results", "results.json", "--results", "primtune.db"}), page);
  EXPECT_EQ(run({"env", "TZ=XYZ-9", build_path("primtune"), "report"}).out, page);
}

TEST_F(Report, ShowsWhatIsSelected) {
  std::vector<Results> results(3, made_up_search());
  results[0].trials.back().workload = "scan.i64.sum";
  results[1].provenance.arch = {80};
  results[2].provenance.library = {3, 5, 0};
  Store(path("primtune.db"), Store::Mode::create).add(results);
  EXPECT_EQ(occurrences(page_of({}), "<article"), 4U);
  EXPECT_EQ(occurrences(page_of({"--arch", "90"}), "<article"), 3U);
  EXPECT_EQ(occurrences(page_of({"--arch", "90", "--cccl-version", "3.0"}), "<article"), 2U);
  EXPECT_EQ(occurrences(page_of({"--only", "scan.u32.sum"}), "<article"), 3U);
  EXPECT_THAT(page_of({"--only", "*.i64.*"}), HasSubstr("Nothing is decided yet"));
  const Ran none = primtune({"report", "--arch", "sm_75"});
  EXPECT_TRUE(exits(none, 0));
  EXPECT_THAT(none.err, HasSubstr("they cover: sm_80 with CCCL 3.0, sm_90 with CCCL 3.0, sm_90 with CCCL 3.5"));
}

TEST_F(Report, RefusesBadInputAndWritesNothing) {
  const Ran absent = primtune({"report", "-o", "report.html"});
  EXPECT_TRUE(exits(absent, 2));
  EXPECT_EQ(absent.err, primtune({"show"}).err);
  write_results(path("results.json"), {made_up_search()});
  write_file(path("cut.json"), read_file(path("results.json")).substr(0, 500));
  const FileTree before = tree(".");
  for (const char* words : {"--results cut.json -o report.html", "--results results.json -o results.json",
                            "--results results.json -o report.html --only rle.*",
                            "--results results.json -o report.html --cccl-version new"}) {
    EXPECT_TRUE(exits(primtune(Strings{"report"} + split(words, ' ')), 2)) << words;
  }
  EXPECT_EQ(tree("."), before);
}

TEST_F(Report, PutsEachMarkWhereItsAxisSays) {
  Browser browser(path());
  browser.set_window(1280, "light");
  show_results(browser, {made_up_search()});
  EXPECT_THAT(Strings(browser.evaluate("squares()")),
              ElementsAre("512x15 +6", "512x21 ×", "256x19 +22W", "256x21 ×", "128x15 +1S", "128x19 −12"));
  EXPECT_THAT(Strings(browser.evaluate("texts('.overview .number')")), ElementsAre("1.250×", "79 → 99%"));
  EXPECT_NEAR(browser.evaluate("barEnd(2)"), 1.25, 0.003);
  EXPECT_NEAR(browser.evaluate("barEnd(4)"), 99.1, 0.5);
  EXPECT_NEAR(browser.evaluate("speedupAt('.panels .scored')"), 1.25, 0.003);
  EXPECT_NEAR(browser.evaluate("speedupAt('.panels .par')"), 1, 0.003);
  EXPECT_NEAR(browser.evaluate("speedupAt('.plot .race')"), 1.24, 0.003);
  EXPECT_EQ(browser.evaluate("all('.panels circle').length"), made_up_samples(1).size());
  EXPECT_THAT(Strings(browser.evaluate("texts('.rejections td:last-child')")), Contains("crash misaligned address"));
  EXPECT_THAT(Strings(browser.evaluate("texts('.provenance dd')")), Contains("1970-01-01 00:01 UTC"));

  show_results(browser, {});
  EXPECT_THAT(Strings(browser.evaluate("texts('.note')")), ElementsAre(HasSubstr("There are no results")));
}

TEST_F(Report, KeepsHostileTextAsText) {
  const std::string hostile =
      R"(x"'></title></td></svg></style><img src=absent.png onerror=console.error(1)><script>console.error(2)</script>)"
      "&lt; @BODY@ {} <!-- 显卡 " +
      std::string(300, 'w');
  Browser browser(path());
  browser.set_window(360, "light");
  // The page's own policy would block much of it, and hide a fault in the escaping.
  browser.call("Page.setBypassCSP", {{"enabled", true}});
  write_file(path("unescaped.html"), hostile);
  browser.open(path("unescaped.html"));
  ASSERT_THAT(browser.requests(), Contains(HasSubstr("absent.png")));
  ASSERT_THAT(browser.complaints(), Not(IsEmpty()));

  show_results(browser, results_saying("x"));
  const Strings harmless = browser.evaluate("skeleton()");
  show_results(browser, results_saying(hostile));
  EXPECT_EQ(Strings(browser.evaluate("skeleton()")), harmless);
  EXPECT_EQ(browser.evaluate("all('script, img').length"), 0);
  for (const char* place : {".cards span", ".reason", ".provenance dd"}) {
    EXPECT_THAT(Strings(browser.evaluate(fmt::format("texts('{}')", place))), Contains(hostile)) << place;
  }
  EXPECT_THAT(Strings(browser.evaluate("texts('.rejections td')")), Contains("crash " + hostile));
  EXPECT_EQ(browser.evaluate("overflow()"), 0);
}

TEST_F(Report, IsReadableInLightAndDarkAtAnyWidth) {
  Browser browser(path());
  show_results(browser, results_saying("text"));
  std::set<std::string> backdrops;
  for (const char* scheme : {"light", "dark"}) {
    for (const int width : {360, 800, 1400}) {
      SCOPED_TRACE(fmt::format("{} at {}", scheme, width));
      browser.set_window(width, scheme);
      EXPECT_EQ(browser.evaluate("overflow()"), 0);
      EXPECT_LE(browser.evaluate("box('.overview').right - box('.scroll').right"), 0.5);
    }
    EXPECT_THAT(Strings(browser.evaluate("faint()")), IsEmpty()) << scheme;
    backdrops.insert(std::string(browser.evaluate("backdrop(document.body)")));
  }
  EXPECT_EQ(backdrops.size(), 2U);
  browser.evaluate("document.body.style.setProperty('--quiet', 'dimgrey')");
  EXPECT_THAT(Strings(browser.evaluate("faint()")), Not(IsEmpty()));
}

TEST_F(Report, OfAllThatShipsIsUnderTenMegabytesUnlessAskedForInFull) {
  use_plain_programs();
  write_results(path("searched.json"), shipped_in_full(false));
  const std::string usual = page_of({"--results", "searched.json"});
  const std::string full = page_of({"--results", "searched.json", "--full"});
  ASSERT_GT(full.size(), 10'000'000U);
  EXPECT_LT(usual.size(), 10'000'000U);
  EXPECT_EQ(occurrences(usual, "class=\"overview\""), occurrences(full, "class=\"overview\""));
  EXPECT_THAT(full, Not(HasSubstr("are left out to keep")));

  const Strings shipped{"--results", source_path("db/results/sm_90.json")};
  const std::string summarised = page_of(shipped);
  EXPECT_LT(summarised.size(), 10'000'000U);
  EXPECT_EQ(occurrences(summarised, "class=\"overview\""), occurrences(full, "class=\"overview\""));
  // Their plots do not all fit, but each is on the page of its own version and card.
  std::size_t articles = 0;
  std::set<Strings> selections;
  const auto shown = nlohmann::json::parse(primtune(Strings{"show", "--json"} + shipped).out);
  for (const nlohmann::json& decision : shown.at("decisions")) {
    const std::string version = decision.at("cccl");
    selections.insert({"--cccl-version", version.substr(0, version.rfind('.')), "--card", decision.at("card")});
  }
  for (const Strings& selection : selections) {
    articles += occurrences(page_of(shipped + selection), "<article");
  }
  EXPECT_EQ(articles, occurrences(full, "<article"));
}

TEST_F(Report, ShowsEveryPartOfASearchOfTheShippedWorkloads) {
  use_plain_programs();
  Browser browser(path());
  browser.set_window(360, "dark");
  write_results(path("searched.json"), shipped_in_full(true));
  const Strings searched{"--results", "searched.json"};
  const auto shown = nlohmann::json::parse(primtune(Strings{"show", "--json"} + searched).out);
  std::set<std::string> workloads;
  std::set<std::string> native;
  for (const nlohmann::json& decision : shown.at("decisions")) {
    const std::string name = decision.at("workload");
    if (!name.starts_with("native_")) {
      workloads.insert(name);
    } else if (!decision.at("comparison").is_null()) { // a search that found no classes has nothing to plot
      native.insert(name);
    }
  }
  ASSERT_GE(workloads.size(), 40U);
  ASSERT_GE(native.size(), 40U);
  show(browser, searched + Strings{"--full"}); // so many searches are over the usual limit
  for (const char* part : {".overview tbody tr", ".heat .stock", ".timeline .plot", ".sizes", ".tally", "article"}) {
    EXPECT_EQ(browser.evaluate(fmt::format("all('#s1 {}').length", part)), workloads.size()) << part;
  }
  EXPECT_EQ(browser.evaluate("all('#s2 .sizes').length"), native.size());
  EXPECT_EQ(browser.evaluate("all('#s1 .heat .winner').length"),
            browser.evaluate("all('#s1 .overview .whisker').length"));
  EXPECT_EQ(browser.evaluate("all('article:not(:has(.provenance))').length"), 0);
  EXPECT_EQ(browser.evaluate("overflow()"), 0);
}

} // namespace
} // namespace primtune::testing
