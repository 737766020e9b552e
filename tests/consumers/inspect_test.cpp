#include "consumers/consumer.hpp"
#include "inspect/kernel_signatures.hpp"
#include "inspect/type_names.hpp"
#include "kernel_names/predicted_rows.hpp"
#include "platforms/cuda/toolkit.hpp"
#include "unit/made_up_binaries.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace primtune::testing::inspection {
namespace {

class InspectBuilds : public Consumer {
protected:
  // Without the file's name, which is all that should differ between the ways of packing one object.
  [[nodiscard]] nlohmann::json workloads_of(const std::string& file, const std::string& label) const {
    const Ran ran = primtune({"inspect", file});
    EXPECT_TRUE(exits(ran, 0));
    EXPECT_THAT(ran.err, HasSubstr("found 4 workload(s), 1 of them on CUB's default policy; skipped 0"));
    EXPECT_THAT(ran.err, HasSubstr("Of 4 call(s) that primtune knows, 4 took a row in this build"));
    nlohmann::json workloads = nlohmann::json::parse(ran.out).at("workloads");
    for (nlohmann::json& workload : workloads) {
      EXPECT_EQ(workload["found"]["files"].get<Strings>(), Strings{label});
      workload["found"].erase("files");
    }
    return workloads;
  }
};

// With both libraries wrapped, no name holds a version or an architecture. It is also the test that rows reach such a
// build, under C++20.
TEST_F(InspectBuilds, AnObjectReadsTheSameInArchivesAndInAStrippedProgram) {
  generate(on_every_cccl(four_rows()));
  ASSERT_TRUE(exits(
      nvcc("four_calls.cu",
           Strings{"-arch=sm_90", "-std=c++20", "-c", "-Igenerated", "-DTHRUST_CUB_WRAPPED_NAMESPACE=mine"} + quickly(),
           "calls.o"),
      0));
  ASSERT_TRUE(exits(run({"ar", "rcs", "libcalls.a", "calls.o"}), 0));
  ASSERT_TRUE(exits(run({"ar", "rcT", "thin.a", "calls.o"}), 0));
  write_file(path("main.cpp"), "int main() {}\n");
  ASSERT_TRUE(exits(run({"c++", "-c", "main.cpp"}), 0));
  // With no -arch, this adds an empty module for another architecture.
  ASSERT_TRUE(exits(run({find_toolkit({}).nvcc, "main.o", "calls.o", "-o", "app"}), 0));
  ASSERT_TRUE(exits(run({"strip", "app"}), 0));

  const nlohmann::json workloads = workloads_of("calls.o", "calls.o");
  for (const MadeUpRow& row : four_rows()) {
    const auto entry = std::ranges::find_if(workloads, [&](const auto& each) { return each["name"] == row.workload; });
    ASSERT_NE(entry, workloads.end()) << row.workload;
    EXPECT_NE(occurrences(read_file(path("calls.o")), row.signature()), 0) << row.workload;
    EXPECT_EQ(entry->at("forms").get<Strings>(), Strings{row.form});
    EXPECT_EQ(entry->at("found").at("architectures").get<Strings>(), Strings{"sm_90"});
    EXPECT_EQ(entry->at("found").at("primtune_rows").get<Strings>(), Strings{"sm_90"});
  }
  EXPECT_EQ(workloads_of("libcalls.a", "libcalls.a(calls.o)"), workloads);
  EXPECT_EQ(workloads_of("thin.a", "thin.a(calls.o)"), workloads);
  EXPECT_EQ(workloads_of("app", "app"), workloads);
}

TEST_F(InspectBuilds, TheOtherOperationsShowTheirRowsInAFileThatTheProgramReads) {
  const std::string lookback = "64 2 direct default raking none 0 10";
  const std::string reduction = "64 2 1 default raking";
  const std::vector<MadeUpRow> rows{{"reduce.i32.sum", "offset32", reduction},
                                    {"sbk.i32.i32.sum", "inclusive.offset32", lookback + " direct"},
                                    {"segreduce.i32.argmax", "offset32", reduction},
                                    {"segsort.i8.i32", "descending.offset32", "64 2 4 basic direct default raking 0 0"},
                                    {"ubk.i32.i32", "offset32", lookback},
                                    {"unique.i32", "offset64", lookback}};
  generate(on_every_cccl(rows));
  // With PTX alone the object has the same names, and takes less time.
  const Strings flags{"-gencode=arch=compute_90,code=compute_90", "-c", "-Igenerated"};
  ASSERT_TRUE(exits(nvcc(source_path("tests/kernel_names/six_calls.cu"), flags + quickly(), "calls.o"), 0));
  const Ran ran = primtune({"inspect", "calls.o"});
  EXPECT_THAT(ran.err, HasSubstr("found 6 workload(s), 3 of them on CUB's default policy; skipped 0"));
  write_file(path("workloads.json"), ran.out);
  const Ran listed = primtune({"list", "--workloads", "workloads.json"});
  ASSERT_TRUE(exits(listed, 0));

  const nlohmann::json workloads = nlohmann::json::parse(ran.out).at("workloads");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(workloads.at(i).at("name"), rows[i].workload);
    EXPECT_EQ(workloads.at(i).at("forms").get<Strings>(), Strings{rows[i].form});
    EXPECT_EQ(workloads.at(i).at("found").value("primtune_rows", Strings()), Strings{"sm_90"}) << rows[i].workload;
    EXPECT_THAT(listed.out, HasSubstr(rows[i].workload));
  }
}

class Predictions : public Consumer {
protected:
  // What each call of predicted.cu gets, by its types. PTX takes half as long to compile as an object, so calls.o is
  // made up from the names of its kernels.
  [[nodiscard]] std::map<std::string, nlohmann::json> built_with(const Strings& flags) const {
    constexpr std::string_view entry = ".entry ";
    const Strings cheaply = Strings{"-arch=sm_90", "-ptx"} + quickly();
    Strings kernels;
    for (const std::string& line :
         split(compiled(source_path("tests/kernel_names/predicted.cu"), cheaply + flags), '\n')) {
      if (const std::size_t at = line.find(entry); at != std::string::npos) {
        kernels.push_back(line.substr(at + entry.size()));
      }
    }
    write_file(path("calls.o"), elf_with_names(kernels));
    const Ran ran = primtune({"inspect", "--results", "results.json", "calls.o"});
    const nlohmann::json listing = nlohmann::json::parse(ran.out);
    std::map<std::string, nlohmann::json> calls;
    const auto add = [&](const nlohmann::json& call) {
      EXPECT_EQ(call.at("gets").size(), 1) << call;
      calls[call.at("types").dump() + call.value("operator", "")] = call.at("gets").at(0);
    };
    for (const nlohmann::json& workload : listing.at("workloads")) {
      add(workload.at("found"));
    }
    for (const nlohmann::json& group : listing.at("skipped")) {
      std::ranges::for_each(group.at("calls"), add);
    }
    return calls;
  }

  // Read without `inspect`.
  [[nodiscard]] std::set<std::string> rows_in_the_object() const {
    const std::string object = read_file(path("calls.o"));
    std::set<std::string> rows;
    for (const MadeUpRow& row : predicted_rows()) {
      const Workload workload = parse_workload(row.workload);
      const Policy policy = parse_row(workload, row.policy()).classes.at(0).candidate.policy;
      const std::string mark =
          workload.has_size_classes() ? fmt::format("6PolicyILi{}EEE", fmt::join(policy, "ELi")) : row.signature();
      if (occurrences(object, mark) != 0) {
        rows.insert(row.workload + " " + row.form);
      }
    }
    return rows;
  }

  void expect_as_predicted(const std::map<std::string, nlohmann::json>& stock, const std::string& build,
                           const Strings& flags, std::size_t row_count) const {
    const std::map<std::string, nlohmann::json> tuned = built_with(flags);
    std::set<std::string> rows;
    for (auto [types, call] : stock) {
      if (const nlohmann::json& prospect = call.at(build); prospect.at("status") == "reached") {
        const std::string row = prospect.at("row");
        rows.insert(row + " " + (prospect.at("kind") == "class" ? "any" : call.at("form").get<std::string>()));
        call["took"] = row.starts_with("native_") ? "native" : "policy";
      }
      EXPECT_EQ(tuned.at(types), call) << build << " build of " << types;
    }
    EXPECT_EQ(tuned.size(), stock.size());
    EXPECT_EQ(rows, rows_in_the_object()) << build;
    EXPECT_EQ(rows.size(), row_count) << build;
  }
};

TEST_F(Predictions, FromAStockBuildAreWhatTheHeadersTake) {
  generate(on_every_cccl(predicted_rows()));
  const std::map<std::string, nlohmann::json> stock = built_with({});
  ASSERT_EQ(stock.size(), 12);
  expect_as_predicted(stock, "default", {"-Igenerated"}, 5);
  expect_as_predicted(stock, "native", {"-Igenerated", "-DPRIMTUNE_NATIVE"}, 10);
}

TEST_F(InspectBuilds, BadInputIsStatus2AndAProgramWithoutCubIsNot) {
  const std::string program = build_path("primtune");
  write_file(path("cut"), read_file(program).substr(0, 100'000));
  ASSERT_TRUE(exits(run({"mkfifo", "pipe"}), 0));
  for (const auto& [file, cause] : std::map<std::string, std::string>{
           {"absent", "No such file"}, {".", "a directory"}, {"pipe", "not a regular file"}, {"cut", "truncated"}}) {
    const Ran ran = primtune({"inspect", program, file});
    EXPECT_TRUE(exits(ran, 2));
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_EQ(ran.out, "");
  }
  EXPECT_TRUE(exits(primtune({"inspect"}), 2));

  const Ran ran = primtune({"inspect", program});
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_EQ(nlohmann::json::parse(ran.out), nlohmann::json::parse(R"({"version": 1, "workloads": [], "skipped": []})"));
  EXPECT_THAT(ran.err, HasSubstr("found no CUB kernels"));
}

struct Question {
  std::string prefix;
  Strings arguments;     // of the hub
  bool must_know = true; // for a workload that can be tuned, `unknown` is a wrong answer
};

std::vector<Question> all_questions() {
  const std::string sum = "cuda::std::plus<void>";
  const Strings types{"signed char", "unsigned short", "int",           "unsigned long long",
                      "__int128",    "__half",         "__nv_bfloat16", "float",
                      "double",      "Point"};
  std::vector<Question> questions;
  for (const std::string& type : types) {
    const bool is_built_in = type != "Point";
    const std::string total = type.ends_with("char") || type.ends_with("short") ? "int" : type;
    for (const char* offset : {"unsigned int", "unsigned long"}) {
      questions.push_back({"scan", {type, type, total, offset, sum}, is_built_in});
      questions.push_back({"scan", {type, type, type, offset, "cuda::std::plus<" + type + ">"}, false});
    }
    questions.push_back({"scan", {type, type, type, "unsigned long", "cuda::maximum<void>"}, is_built_in});
    questions.push_back({"scan", {type, type, type, "unsigned int", "std::plus<" + type + ">"}, is_built_in});
    questions.push_back({"rle", {"int", type}, is_built_in});
    questions.push_back({"ntr", {"int", type}, is_built_in});
    questions.push_back({"rbk", {sum, total, type}, is_built_in});
    questions.push_back({"rbk", {"cuda::minimum<void>", type, "int"}, is_built_in});
    questions.push_back({"sbk", {type, "int", "int", sum}, is_built_in});
    // With 4-byte keys, one tuning has the default's tile, so the probe cannot see it.
    questions.push_back({"sbk", {"long", total, type, sum}, is_built_in});
    questions.push_back({"unique", {type}, is_built_in});
    questions.push_back({"flagged", {type}, is_built_in});
    questions.push_back({"ubk", {type, "int"}, is_built_in});
    questions.push_back({"ubk", {"int", type}, is_built_in});
    questions.push_back({"reduce", {total, "unsigned int", sum}, is_built_in});
    questions.push_back({"segreduce", {total, "long", sum}, is_built_in});
  }
  questions.push_back({"scan", {"int", "long", "int", "unsigned long", sum}, false});
  questions.push_back({"rle", {"unsigned int", "char"}});
  questions.push_back({"rle", {"long", "int"}});
  questions.push_back({"ntr", {"unsigned long", "Point"}});
  questions.push_back({"rbk", {"std::plus<float>", "float", "int"}});
  questions.push_back({"rbk", {"cuda::maximum<int>", "int", "long"}});
  for (const char* key : {"char", "short", "long", "__int128"}) {
    questions.push_back({"sbk", {key, "__int128", "__int128", "cuda::maximum<void>"}});
    questions.push_back({"sbk", {key, "__half", "__half", sum}});
    questions.push_back({"ubk", {key, "__int128"}});
  }
  questions.push_back({"sbk", {"int", "float", "float", "std::plus<float>"}});
  questions.push_back({"reduce", {"long", "unsigned long long", "cuda::std::plus<long>"}});
  questions.push_back({"reduce", {"long", "unsigned int", "std::plus<long>"}});
  questions.push_back({"reduce", {"double", "unsigned int", "cuda::maximum<void>"}});
  questions.push_back({"segreduce", {"long", "short", sum}});
  questions.push_back({"segreduce", {"cub::KeyValuePair<int, float>", "int", "cub::ArgMax"}});
  questions.push_back({"segsort", {"float", "long", "int"}});
  questions.push_back({"segsort", {"char", "int", "int"}});
  return questions;
}

class StockPolicies : public OnEachCccl {
protected:
  [[nodiscard]] static const KernelSignature& signature(const Question& question) {
    return *std::ranges::find(kernel_signatures(), question.prefix, &KernelSignature::prefix);
  }

  // Some hubs and selectors take iterators where the others take their elements.
  [[nodiscard]] Strings arguments(const Question& question) const {
    Strings types = question.arguments;
    if (has_selectors && question.prefix == "scan") {
      types[0] += "*";
      types[1] += "*";
    } else if (!has_selectors && question.prefix == "sbk") {
      types[0] += "*";
    } else if (question.prefix == "unique" || question.prefix == "flagged") {
      const std::string flag = question.prefix == "flagged" ? "char" : "cub::NullType";
      const std::string kind = series < 300 ? "false, false" : "cub::SelectImpl::Select";
      return has_selectors ? Strings{types[0] + "*", flag + "*", types[0] + "*", "long", kind}
                           : Strings{types[0], flag, "int", "false", kind};
    }
    return types;
  }

  // For each question, a bit for each architecture.
  [[nodiscard]] std::vector<std::int64_t> ask_cub(const std::vector<Question>& questions) const {
    std::string source;
    for (const Question& question : questions) {
      source += fmt::format("answer<cub::detail::{}<{}>, {}>(),\n", signature(question).chooser_in(series),
                            join(arguments(question), ", "), fmt::join(architectures, ", "));
    }
    const std::string probe = read_file(source_path("tests/consumers/programs/stock_policies.cu.in"));
    write_file(path("probe.cu"), fill_template(probe, {{"QUESTIONS", source}}));
    const std::string ptx = compiled(path("probe.cu"), {"-arch=sm_90", "-ptx", "-I", cccl()});
    const std::size_t begin = ptx.find('{', ptx.find(" answers[")) + 1;
    const Strings bytes = split(ptx.substr(begin, ptx.find('}', begin) - begin), ',');
    std::vector<std::int64_t> answers;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += sizeof(std::int64_t)) {
      answers.push_back(std::stoi(bytes[i]) + (256L * std::stoi(bytes[i + 1])));
    }
    return answers;
  }

  const std::vector<int> architectures{70, 75, 80, 86, 89, 90, 100, 103, 110, 120, 121};
  const int series = parse_series(GetParam());
  const bool has_selectors = series >= first_series_with_selectors;
};

TEST_P(StockPolicies, AreTunedWhereTheHeadersSaySo) {
  const std::vector<Question> questions = all_questions();
  const std::vector<std::int64_t> answers = ask_cub(questions);
  ASSERT_EQ(answers.size(), questions.size());
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const Question& question = questions[i];
    StockQuestion asked{series};
    for (const std::string& type : arguments(question)) {
      asked.arguments.push_back({type, contiguous_element(type).value_or("")});
    }
    for (std::size_t j = 0; j < architectures.size(); ++j) {
      asked.arch = Arch{architectures[j]};
      const StockPolicy said = signature(question).stock_policy(asked);
      const bool is_tuned = ((answers[i] >> (architectures.size() - 1 - j)) & 1) != 0;
      const bool turns_on_nvcc = has_selectors && question.prefix == "scan" && asked.arch == Arch{120};
      if (said != StockPolicy::unknown || (question.must_know && !turns_on_nvcc)) {
        EXPECT_EQ(said, is_tuned ? StockPolicy::tuned : StockPolicy::fallback)
            << question.prefix << " of " << join(question.arguments, ", ") << " on " << asked.arch.name();
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, StockPolicies, ::testing::ValuesIn(cccl_versions()), version_test_name);

} // namespace
} // namespace primtune::testing::inspection
