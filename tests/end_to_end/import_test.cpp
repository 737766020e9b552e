// Nothing in a file that is imported is trusted.
#include "db/exchange.hpp"
#include "db/store.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace primtune::testing {
namespace {

using nlohmann::json;

Results honest_results() {
  const MadeUpRow row{"rbk.i32.f32.sum", "offset32", "256 7 direct default raking none 0 900"};
  Results results = made_up_results({row});
  results.decisions[0].comparison = {{{65536, 16, 1, 2}, 524288, {9000, 9000}, {8000, 8000}}};
  results.trials.push_back({.workload = row.workload,
                            .form = row.form,
                            .policy = row.policy(),
                            .score = 1.125,
                            .samples = results.decisions[0].comparison,
                            .time_ms = 1});
  return results;
}

class Import : public Sandbox {
protected:
  void SetUp() override { write_results(path("honest.json"), {honest_results()}); }

  // Each value in an export, by its JSON pointer.
  [[nodiscard]] json fields() const { return json::parse(read_file(path("honest.json"))).flatten(); }

  void craft(const std::string& field, const json& value) const {
    json crafted = json::parse(read_file(path("honest.json")));
    crafted.at(json::json_pointer(field)) = value;
    write_file(path("crafted.json"), crafted.dump());
  }

  void expect_refused(const std::string& file, const std::string& message = "") const {
    const Ran ran = primtune({"import", "honest.json", file});
    EXPECT_TRUE(exits(ran, 2));
    EXPECT_THAT(ran.err, ::testing::AllOf(HasSubstr(file), HasSubstr(message), Not(HasSubstr("\033"))));
    EXPECT_FALSE(fs::remove(path("primtune.db")));
  }

  // The headers that a file gives, without their comments. Nothing if it is refused.
  [[nodiscard]] std::optional<Strings> code_from(const std::string& file) const {
    fs::remove_all(path("generated"));
    const Ran ran = primtune({"generate", "--results", file});
    if (ran.status != 0) {
      EXPECT_TRUE(exits(ran, 2));
      return std::nullopt;
    }
    Strings code;
    for (const auto& [name, text] : tree("generated")) {
      for (const std::string& line : name.ends_with(".json") ? Strings{} : split(text, '\n')) {
        if (!line.starts_with("//") || printable(line) != line) {
          code.push_back(line);
        }
      }
    }
    return code;
  }
};

// It goes by the file, so a field that is added later is tried too.
TEST_F(Import, NoTextBecomesCode) {
  const Strings honest_code = code_from("honest.json").value_or(Strings{});
  ASSERT_FALSE(honest_code.empty());
  const json honest = fields();
  int tried = 0;
  for (const auto& [field, value] : honest.items()) {
    // A trial's detail is a compiler's log, with lines of its own, and reaches no header.
    if (!value.is_string() || !field.starts_with("/results/") || field == "/results/0/trials/0/6") {
      continue;
    }
    for (const char* ending : {"\nint injected;\r#error \033[2J", " \\", " ?\?/"}) {
      SCOPED_TRACE(field + ending);
      craft(field, value.get<std::string>() + ending);
      expect_refused("crafted.json");
      // Without import in between, it is refused or made harmless.
      EXPECT_TRUE(code_from("crafted.json").value_or(honest_code) == honest_code);
    }
    ++tried;
  }
  EXPECT_GE(tried, 20);
}

TEST_F(Import, NoNumberIsQuietlyChanged) {
  const json honest = fields();
  int tried = 0;
  for (const auto& [field, value] : honest.items()) {
    if (!value.is_number_integer()) {
      continue;
    }
    for (const json& bad : {json(-1), json(1.5), json(1e300), json(true)}) {
      SCOPED_TRACE(field + " " + bad.dump());
      craft(field, bad);
      expect_refused("crafted.json");
    }
    ++tried;
  }
  EXPECT_GE(tried, 20);
}

TEST_F(Import, ValuesThatWouldMisleadAreRefused) {
  const std::string decision = "/results/0/decisions/0/";
  const std::vector<std::tuple<std::string, json, std::string>> cases{
      {"/version", (std::int64_t{1} << 32U) + 1, "'version' is not a whole number"},
      {"/results/0/provenance/library", "0.0.1", "no library of version"},
      {"/results/0/provenance/card", std::string(1001, 'x'), "'card' is longer"},
      {"/results/0/trials/0/10", -1.0, "score or slowdown"},
      {decision + "workload", "rbk.i32.f32>{};int x<.sum", "unknown workload"},
      {decision + "time_ms", std::numeric_limits<std::int64_t>::max(), "'time_ms'"},
      {"/cell_columns/0", "size", "cell_columns are not those of format 3"},
      {decision + "comparison/0/2", "bell", "not a distribution"},
      {decision + "comparison/0/7", json::array(), "pairs of positive times"},
      {decision + "comparison/0/6", 1, "'baseline' is not an array"},
      {decision + "comparison/0/3", 0, "no cell has a weight"},
      {decision + "comparison/0/8", 0, "positive times"},
      {decision + "comparison/0/9", 0, "'step_ns' is 0"},
      {decision + "comparison/0/6/0", std::numeric_limits<std::int64_t>::max(), "too long for 64 bits"},
      {decision + "comparison/0/7/0", 80000, "no faster than stock"}};
  for (const auto& [field, value, message] : cases) {
    SCOPED_TRACE(field);
    craft(field, value);
    expect_refused("crafted.json", message);
  }
  write_file(path("deep.json"), R"({"format": "primtune-results", "version": )" + std::string(100'000, '[') +
                                    std::string(100'000, ']') + "}");
  expect_refused("deep.json");
}

TEST_F(Import, ADatabaseIsCheckedAsAnExportIs) {
  for (const char* change :
       {"provenances SET card = 'GPU' || char(10) || 'int injected;'", "provenances SET card = CAST(x'ff' AS TEXT)",
        "provenances SET arch = 'sm_90;'", "decisions SET form = 'int>{};'", "decisions SET copy_rate = -1",
        "trials SET score = 1e999", "trials SET registers = 1 << 40", "trials SET registers = -1"}) {
    SCOPED_TRACE(change);
    fs::remove(path("crafted.db"));
    Store(path("crafted.db"), Store::Mode::create).add({honest_results()});
    sqlite::Connection(path("crafted.db"), true).execute(std::string("UPDATE ") + change);
    expect_refused("crafted.db");
  }
}

TEST_F(Import, AnUnusualCardIsKeptAndItsCommentIsPlain) {
  craft("/results/0/provenance/card", "GPU™ */ @ARCH@");
  ASSERT_TRUE(exits(primtune({"import", "crafted.json"}), 0));
  EXPECT_THAT(primtune({"export"}).out, HasSubstr("GPU™ */ @ARCH@"));
  EXPECT_TRUE(code_from("primtune.db") == code_from("honest.json"));
}

TEST_F(Import, CopiesThatDisagreeGiveOneResultInAnyOrder) {
  std::vector<Results> copies(3, honest_results());
  copies[1].trials[0].samples.clear();
  copies[1].decisions[0].comparison[0].challenger = {7000, 7000};
  copies[2].trials[0].resources.registers = 40;
  copies[2].decisions[0].is_row = false;
  Strings files{"0.json", "1.json", "2.json"};
  for (std::size_t i = 0; i < files.size(); ++i) {
    write_results(path(files[i]), {copies[i]});
  }
  do {
    SCOPED_TRACE(join(files, " "));
    fs::remove(path("primtune.db"));
    // Reading files side by side must agree with importing them, for two as for three.
    Strings check{"generate", "--check", "--prune"};
    for (const std::string& file : files) {
      ASSERT_TRUE(exits(primtune({"import", file}), 0));
      ASSERT_TRUE(exits(primtune({"generate"}), 0));
      check = check + Strings{"--results", file};
      EXPECT_TRUE(exits(primtune(check), 0));
    }
    EXPECT_EQ(primtune({"export"}).out, read_file(path("2.json")));
  } while (std::ranges::next_permutation(files).found);

  const std::string merged = read_file(path("primtune.db"));
  EXPECT_EQ(primtune(Strings{"import"} + files).err, "no record is new to primtune.db\n");
  EXPECT_TRUE(read_file(path("primtune.db")) == merged);
}

TEST_F(Import, ADiskThatFillsHalfWayLeavesTheDatabaseAsItWas) {
  ASSERT_TRUE(exits(primtune({"import", "honest.json"}), 0));
  const std::string shipped = source_path("db/results/sm_90.json");
  const Ran ran = run({"prlimit", "--fsize=1000000", build_path("primtune"), "import", shipped});
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("primtune.db: there is no room"));
  EXPECT_EQ(primtune({"export"}).out, read_file(path("honest.json")));
}

TEST_F(Import, APipeIsReadFromItsStart) {
  ASSERT_TRUE(exits(run({"sh", "-c", R"(cat honest.json | "$0" import /dev/stdin)", build_path("primtune")}), 0));
  EXPECT_EQ(primtune({"export"}).out, read_file(path("honest.json")));
}

} // namespace
} // namespace primtune::testing
