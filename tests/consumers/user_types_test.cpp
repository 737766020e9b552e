// Users' own types, with the real compilers.
#include "consumers/consumer.hpp"
#include "platforms/cuda/toolkit.hpp"
#include "support/user_workloads.hpp"
#include "unit/error_of.hpp"
#include "workloads/user_types.hpp"
#include "workloads/workload_file.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

class UserTypes : public Consumer {
protected:
  std::vector<Workload> completed(const std::string& file) {
    std::vector<Workload> workloads = parse_workload_file(file, path(), Family{}).workloads;
    std::vector<Workload*> pointers;
    std::ranges::transform(workloads, std::back_inserter(pointers), [](Workload& workload) { return &workload; });
    complete_user_types(builder_, pointers);
    return workloads;
  }

  std::string refusal_of(const std::string& name) {
    return error_of([&] { builder_.fixture(completed(with_test_types('"' + name + '"')).at(0)); });
  }

  Builder builder_{{{build_path("primtune"), "--compile-worker"}, {}, path("cache"), 1}, Arch{90}};
};

TEST_F(UserTypes, TheirMembersAreFoundAndWhatCannotBeTunedIsRefused) {
  const auto members_of = [](const Workload& workload) {
    std::string text;
    for (const Member& member : workload.custom->types.at(0).members) {
      text += fmt::format("{}:{}{} ", member.offset, "ibhBfd"[static_cast<int>(member.kind)], member.bytes);
    }
    return text;
  };
  const std::vector<Workload> workloads =
      completed(with_test_types(R"("rle.cell.i32", "rle.nested.i32", "rle.spaced.i32")"));
  EXPECT_EQ(members_of(workloads[0]), "0:i2 4:i4 ");
  EXPECT_EQ(members_of(workloads[1]), "0:h2 2:h2 4:b1 5:i1 ");
  EXPECT_EQ(members_of(workloads[2]), "0:i4 8:f4 12:f4 16:d8 24:i4 32:i2 ");

  EXPECT_THAT(refusal_of("rle.huge.i32"), HasSubstr("has 512 bytes, and at most 128 can be tuned"));
  EXPECT_THAT(refusal_of("scan.hidden.sum"), HasSubstr("list its numbers in order"));
  EXPECT_THAT(refusal_of("scan.f32.scaled"), HasSubstr("only stateless operators"));
  EXPECT_THAT(refusal_of("scan.f32.widen"), HasSubstr("operators that return their operands' type"));
  std::string listed = with_test_types(R"("rle.hidden.i32")");
  listed.insert(listed.find(R"("type": "user::Hidden")"), R"("members": ["float"], )");
  EXPECT_EQ(members_of(completed(listed).at(0)), "0:f4 ");
}

TEST_F(UserTypes, AUnionIsComparedWholeOrRefused) {
  const auto listing = [](const std::string& members) {
    std::string file = with_test_types(R"("rle.either.i32")");
    return file.insert(file.find(R"("type": "user::Either")"), R"("members": [")" + members + R"("], )");
  };
  const auto is_refused = HasSubstr(R"(holds a union or a bit-field, so its "members" must cover all of its 8 bytes)");
  EXPECT_THAT(refusal_of("rle.either.i32"), is_refused);
  EXPECT_THAT(error_of([&] { completed(listing("i32")); }), is_refused);
  EXPECT_EQ(completed(listing("i64")).at(0).custom->types.at(0).members.at(0).bytes, 8);
}

// Results with a row for a scan of each type under user::Plus. The first has blocks of 96 threads, the next 160.
Results scans_of(const Strings& spellings) {
  Results results = made_up_results({});
  for (const std::string& spelling : spellings) {
    const std::size_t index = results.decisions.size();
    const MadeUpRow row{"scan.i32.sum", "inclusive.offset32",
                        fmt::format("{} 3 direct default raking none 0 10 direct", 96 + (64 * index))};
    Decision& decision = results.decisions.emplace_back(made_up_results({row}).decisions.front());
    decision.workload = fmt::format("scan.type{}.add_up", index);
    decision.definition = definition_of(
        {.types = {{fmt::format("type{}", index), spelling, false, 8, true}, {"add_up", "user::Plus", true, 1, true}},
         .digest = "0123456789abcdef"});
  }
  return results;
}

TEST_F(UserTypes, TheirNamesAreLeftFreeAndANamesakeRunsStock) {
  generate({scans_of({"Point", "user::Pair<float>"})});
  write_file(path("unrelated.cu"), "#include <primtune/user_types.cuh>\nusing Point = int;\nint user;\n");
  EXPECT_TRUE(exits(run({find_toolkit({}).nvcc, "-Igenerated", "-c", "unrelated.cu"}), 0));

  ASSERT_TRUE(exits(nvcc("namesakes.cu", Strings{"-arch=compute_90", "-Igenerated"} + on_logging_runtime() +
                                             quickly_with(build_path("cccl/3.0"))),
                    0));
  const std::map<std::string, LoggedCall> calls = logged_calls();
  EXPECT_EQ(calls.at("Point").launches.back().threads, "96");
  EXPECT_EQ(calls.at("Pair<float>").launches.back().threads, "160");
  EXPECT_EQ(calls.at("geo::Point").launches.back().threads, "128");
  EXPECT_EQ(calls.at("Pair<int>").launches.back().threads, "128");
}

TEST_F(UserTypes, TwoThatDifferOnlyInTheirNamespacesMustEachBeIncluded) {
  write_results(path("results.json"), {scans_of({"Point", "geo::Point"})});
  const Ran ran = primtune({"generate", "--results", "results.json"});
  EXPECT_THAT(ran.err, HasSubstr("#include <primtune/user/Point.cuh>"));
  EXPECT_THAT(ran.err, HasSubstr("#include <primtune/user/geo_Point.cuh>"));
  write_file(path("old.cpp"), "struct Point {};\n#include <primtune/user/Point.cuh>\n");
  EXPECT_TRUE(exits(run({"c++", "-std=c++14", "-Werror", "-Igenerated", "-fsyntax-only", "old.cpp"}), 0));
  EXPECT_THAT(read_file(path("generated/primtune/user_types.cuh")), Not(HasSubstr("T::Point")));
}

TEST_F(UserTypes, AnErrorInTheirHeaderIsShownOnce) {
  write_file(path("bad.hpp"), "struct A { int x; };\nstruct B { floot y; };\n");
  write_file(path("w.json"),
             R"({"types": {"a": {"type": "A", "header": "bad.hpp"}, "b": {"type": "B", "header": "bad.hpp"}},
                                 "workloads": ["scan.a.sum", "scan.b.sum", "rle.a.i32"]})");
  const Ran ran = primtune({"compile", "--arch", "sm_90", "--workloads", "w.json"});
  EXPECT_TRUE(exits(ran, 2));
  EXPECT_EQ(occurrences(ran.err, R"(bad.hpp(2): error: identifier "floot")"), 1);
}

TEST_F(UserTypes, TheirRowsReachTheirCallsAndNoOthers) {
  const std::vector<Workload> workloads =
      completed(with_test_types(R"("rbk.cell.best.argmax", "scan.vector.sum", "scan.f32.add")"));
  const std::vector<MadeUpRow> rows{
      {"rbk.i32.i32.sum", "offset32", "96 3 direct default raking none 0 10"},
      {"scan.i32.sum", "inclusive.offset32", "160 3 direct default raking none 0 10 direct"},
      {"scan.i32.sum", "inclusive.offset32", "224 3 direct default raking none 0 10 direct"}};
  std::vector<Results> results = on_every_cccl(rows);
  for (Results& version : results) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      version.decisions[i].workload = workloads[i].name();
      version.decisions[i].definition = definition_of(*workloads[i].custom);
    }
  }
  write_results(path("results.json"), results);
  EXPECT_THAT(primtune({"generate", "--results", "results.json"}).err,
              HasSubstr("#include <primtune/user/user_Vector_float_3.cuh>"));

  // The newest CCCL selects in another way.
  for (const bool has_include : {false, true}) {
    const std::string object = compiled(
        "user_types.cu", Strings{"-arch=sm_90", "-ptx", "-Igenerated"} + quickly() +
                             (has_include ? Strings{"-DWITH_INCLUDE", "-I", build_path("cccl/3.5")} : Strings{}));
    EXPECT_THAT(object, HasSubstr(rows[0].signature()));
    EXPECT_EQ(occurrences(object, rows[1].signature()) > 0, has_include);
    EXPECT_THAT(object, Not(HasSubstr(rows[2].signature())));
  }
}

TEST_F(UserTypes, TheWorkedExampleGoesFromItsBinaryToItsRow) {
  const fs::path example = source_path("docs/examples/affine");
  const Strings tune = Strings{"--workloads", example / "workloads.json"} +
                       split("--search grid --set threads=256 --set items=19 --set load=direct --set modifier=default "
                             "--set scan=raking --set store=direct --set delay=none --set l2_ns=900",
                             ' ');
  ASSERT_TRUE(exits(fake(tune, R"({"real_compilers": true})"), 0));
  ASSERT_TRUE(exits(nvcc(example / "moving_average.cu", {"-arch=sm_90", "-Igenerated"}, "app"), 0));
  EXPECT_THAT(read_file(path("app")), HasSubstr("ILi900ELi256ELi19E"));

  // What inspect says to add is what the example's file has, but for the headers' names.
  nlohmann::json added = nlohmann::json::parse(primtune({"inspect", "app"}).out).at("skipped").at(0).at("add");
  added["include_paths"] = {example};
  added["operators"]["compose"]["header"] = "affine.hpp";
  write_file(path("added.json"), added.dump());
  EXPECT_THAT(primtune({"list", "--workloads", "added.json"}).out, HasSubstr("scan.affine.compose"));

  EXPECT_THAT(primtune({"verify", "--no-gpu"}).err, HasSubstr("name that file with --workloads"));
  EXPECT_THAT(primtune({"show", "scan.affine.compose"}).out, HasSubstr("threads=256 items=19"));
  EXPECT_TRUE(exits(primtune({"report", "-o", "report.html"}), 0));
}

TEST_F(UserTypes, ThePyTorchPresetsRowsReachCallsLikePyTorchs) {
  std::vector<MadeUpRow> rows;
  for (const std::string name : {"scan.i8.std_plus", "scan.f32.std_plus", "rle.f32.i64"}) {
    const Workload workload = select_workloads({name}, read_workload_file("pytorch", Family{}).workloads).at(0);
    for (const std::string& form : name.starts_with("scan") ? workload.custom->forms : Strings{"offset32"}) {
      rows.push_back({name, form,
                      fmt::format("64 {} direct default raking none 0 10{}", rows.size() + 1,
                                  name.starts_with("scan") ? " direct" : "")});
    }
  }
  generate(on_every_cccl(rows));
  const std::string ptx =
      compiled("as_pytorch.cu", Strings{"-arch=sm_90", "-ptx", "-Igenerated", "-DENTRY=run_tuned"} + quickly());
  ASSERT_EQ(rows.size(), 5);
  for (const MadeUpRow& row : rows) {
    EXPECT_THAT(ptx, HasSubstr(row.signature())) << row.workload << " " << row.form;
  }
}

} // namespace
} // namespace primtune::testing
