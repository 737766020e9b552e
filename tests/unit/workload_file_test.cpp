#include "measure/worker/sensitivity.hpp"
#include "model/types/type_name.hpp"
#include "model/workload_names.hpp"
#include "operations/common/inputs.hpp"
#include "platforms/rocm/platform.hpp"
#include "support/user_workloads.hpp"
#include "tune/session.hpp"
#include "unit/error_of.hpp"
#include "unit/properties.hpp"
#include "workloads/loose_json.hpp"
#include "workloads/npy.hpp"
#include "workloads/numbers.hpp"
#include "workloads/workload_data.hpp"
#include "workloads/workload_file.hpp"

namespace primtune::testing {
namespace {

class WorkloadFiles : public Sandbox {
protected:
  [[nodiscard]] std::vector<Workload> read(const std::string& text) const {
    write_file(path("in/w.json"), text);
    return read_workload_file(path("in/w.json"), Family{}).workloads;
  }

  [[nodiscard]] Workload one(const std::string& entry) const { return read(R"({"workloads": [)" + entry + "]}").at(0); }

  // All that a file's workloads mean.
  [[nodiscard]] std::string meaning(const std::string& text) const {
    std::string all;
    for (const auto& [workload, spaces] : make_tasks(read(text), {})) {
      all += fmt::format("{} {} {} {}\n", workload.name(), fmt::join(workload.custom->forms, ","),
                         spaces.at(0).space.size(), workload.custom->digest);
    }
    return all;
  }

  [[nodiscard]] std::string npy_error(const std::string& contents, const std::string& name = "scan.i32.sum") const {
    write_file(path("in/v.npy"), contents);
    return error_of([&] { return one(R"({"name": ")" + name + R"(", "values": "v.npy"})"); });
  }

  static std::string npy_of(const std::string& dtype, const std::string& shape, std::size_t bytes, char version = 1) {
    return npy_file("{'descr': " + dtype + ", 'fortran_order': False, 'shape': " + shape + ", }",
                    std::string(bytes, '\1'), version);
  }
};

TEST_F(WorkloadFiles, OneAsPeopleSaveItReadsLikeACleanOne) {
  write_file(path("in/data/k.bin"), std::string(64, 'k'));
  const std::string clean = R"({"workloads": [
    {"name": "rbk.i32.f32.std_plus", "forms": ["offset32"], "sizes": [1048576, {"items": 3072, "weight": 2}],
     "runs": [{"distribution": "zipf", "exponent": 1.5, "max": 1000}], "axes": {"items": "7..9", "load": "direct,vectorize"}},
    {"name": "rle.u8.i64", "keys": "data/k.bin"}]})";
  const std::string saved =
      "\xEF\xBB\xBF// mine\r\n{ \"Workloads\": [ /* two */\r\n"
      R"({"NAME": "RBK.int32_t.Float.std::plus", "forms": "Offset32", "Sizes": [2^20, {"items": "3K", "weight": "2",},],)"
      "# so\r\n"
      R"("runs": {"distribution": "Zipf", "exponent": 1.5, "max": "1,000"}, "axes": {"Items": [7, 8, 9], "load": ["Direct", "vectorize"]}},)"
      R"({"name": " rle.unsigned char.long long ", "keys": ".\\data\\k.bin"},], })";
  EXPECT_THAT(meaning(clean), HasSubstr("rbk.i32.f32.std_plus offset32"));
  EXPECT_EQ(meaning(saved), meaning(clean));
  for (const std::string size : {"2^20", "2**20", "1<<20", "1M", "1Mi", "1024k", "1_048_576", "1,048,576", "1.048576e6",
                                 "1 048 576", "1.048.576", "1048576.000", "1 << 20", "1 M"}) {
    EXPECT_EQ(parse_count(size), 1048576U) << size;
  }
  for (const std::string size :
       {"", "i", "1,5M", "1.5", "-1", "2^64", "1MB", "nan", "0x10", "100.000", "2^2 0", "1 4k", "0,512"}) {
    EXPECT_EQ(parse_count(size), std::nullopt) << size;
  }
}

TEST_F(WorkloadFiles, ASizeThatCanBeReadInTwoWaysIsRefused) {
  const auto size = [&](const std::string& sizes) {
    return one(R"({"name": "scan.i32.sum", "sizes": [)" + sizes + "]}").custom->cells.sizes.back().items;
  };
  for (const std::string text : {R"("1024 4096")", R"("128 256")", R"("1024,512")", R"("128,256,512")", R"("1k, 4k")",
                                 R"("250.000")", "250.000", R"({"items": 64, "weight": 1.000})"}) {
    EXPECT_THAT(error_of([&] { return size(text); }), HasSubstr("can be read in more than one way")) << text;
  }
  EXPECT_THAT(error_of([&] { return size("1024, 16,777,216"); }), HasSubstr("split 16777216 into several sizes"));
  EXPECT_THAT(error_of([&] { return size("1,000,000"); }),
              HasSubstr("line 1: a number with commas in it needs quotes"));
  EXPECT_EQ(size(R"("16,777,216")"), 16777216);
  EXPECT_EQ(size("128,256,512"), 512);
  EXPECT_EQ(size("250.0"), 250);
  const Workload zipf =
      one(R"({"name": "rle.i32.i32", "runs": {"distribution": "zipf", "max": 9, "exponent": 1.250}})");
  EXPECT_EQ(zipf.custom->cells.shapes.at(0).shape(), "zipf1.25:9");
}

TEST_F(WorkloadFiles, AnErrorNamesTheFileThePlaceAndTheCause) {
  const std::map<std::string, std::string> causes{
      {R"({"name": "scan.i32.sum", "sises": [1]})", R"(workloads[0].sises: unknown key; did you mean "sizes"?)"},
      {R"({"name": "scan.i32.sum", "sizes": [4, {"items": 8, "wieght": 1}]})",
       "workloads[0].sizes[1].wieght: unknown key"},
      {R"({"name": "scan.i32.sum", "sizes": ["2^31"]})", "sizes[0]: a whole number from 1 to 1073741824"},
      {R"({"name": "scan.i32.sum", "sizes": ["1k", 1024]})", "sizes[1]: it is in the list twice"},
      {R"({"name": "scan.i32.sum", "sizes": [{"items": 9, "weight": 0}]})", "weight above 0"},
      {R"({"name": "scan.i32.sum", "Name": "x"})", "line 1: the key 'Name' comes twice"},
      {R"("scan.i32.sum", {"name": "scan.u32.sum", "sizes": 9})", "workloads[1]: scan.u32.sum shares its row with"},
      {R"({"name": "rle.i32.i32", "keys": "data\new.npy"})", "each backslash doubled"},
      {join(Strings(300'000, "{}"), ","), "it has 300000 entries"},
      {R"({"name": "scan.i33.sum"})", "workloads[0].name: unknown workload"},
      {R"({"name": "scan.i32.sum", "keys": "k.npy"})", "keys: scan.i32.sum has no keys"},
      {R"({"name": "scan.f32.sum", "tolerance": 0.1})", "is checked exactly"},
      {R"({"name": "rle.i32.i32", "runs": {"distribution": "geometric", "max": 4}})", "runs.max: unknown key"},
      {R"({"name": "rle.i32.i32", "forms": ["inclusive"]})",
       "forms[0]: rle.i32.i32 has no form 'inclusive'; it has offset32, offset64"},
      {R"({"name": "segsort.i32.i32", "segments": ["about:16"]})", "segments[0]: an object like {"},
      {R"({"name": "segsort.i32.i32", "segments": {"length": 9}})", "the distributions are about, sparse"},
      {R"({"name": "segsort.i32.i32", "offsets": "o.npy"})", "offsets: unknown key. The keys here are"},
      {R"({"name": "rle.i32.i32", "axes": {"items": "1..99"}})", "axes.items: items=1..99 is out of range"},
      {R"({"name": "rle.i32.i32", "keys": "absent.npy"})", "absent.npy, the keys of rle.i32.i32: cannot read"},
      {R"("scan.i32.sum", "scan.int.sum")", "workloads[1]: scan.i32.sum is in the file twice"},
      {"\n\n{\"name\" \"scan.i32.sum\"}", "line 3, column"},
      {"'scan.i32.sum'", "line 1 has a single or curly quote"},
      {"\u201Cscan.i32.sum\u201D", "line 1 has a single or curly quote"},
      {"\n\u00A0\"scan.i32.sum\"", "line 2 has a no-break space"},
      {"\n```", "line 2 has a Markdown fence"},
      {std::string(100000, '['), "nested over 32 deep"},
      {join(Strings(1001, "1"), ","), "it has 1001 entries, and at most 1000"},
      {std::string(16U << 20U, ' '), "over 16 MiB"}};
  for (const auto& entry : causes) {
    const std::string message = error_of([&] { return one(entry.first); });
    EXPECT_THAT(message, HasSubstr(path("in/w.json").string() + ": "));
    EXPECT_THAT(message, HasSubstr(entry.second));
  }
  EXPECT_THAT(error_of([&] { return read(R"({"version": 2, "tasks": []})"); }), HasSubstr("for a newer primtune"));
}

TEST_F(WorkloadFiles, ItsSizesAreScoredAndTheOthersWatched) {
  const auto weights = [&](const std::string& more) {
    std::map<std::string, int> by_name;
    const Workload workload = one(R"({"name": "rle.i32.i32", "sizes": [1000, {"items": "2^30", "weight": 3}], "runs": [
      {"distribution": "constant", "length": 4, "weight": 2}, {"distribution": "uniform", "max": 4}])" +
                                  more + "}");
    for (const Cell& cell : runs_of_keys().cells(Effort::confirm, most_items, workload.custom->cells)) {
      by_name[cell.name()] = cell.weight;
    }
    return by_name;
  };
  std::map<std::string, int> scored{{"1000/constant:4", 2}, {"1000/4", 1}, {"2^30/constant:4", 6}, {"2^30/4", 3}};
  EXPECT_EQ(weights(R"(, "only_these_sizes": true)"), scored);
  scored.insert({{"2^16/4", 0}, {"2^28/constant:4", 0}});
  EXPECT_THAT(weights(""), ::testing::IsSupersetOf(scored));
}

TEST_F(WorkloadFiles, TwinsShareOneSearch) {
  const auto workloads = read(
      R"({"workloads": [{"name": "rle.i8.i64", "forms": "offset32"}, {"name": "rle.u8.i64", "forms": "offset64"}]})");
  ASSERT_EQ(workloads.size(), 1);
  EXPECT_EQ(workloads[0].custom->forms, (Strings{"offset32", "offset64"}));
}

TEST_F(WorkloadFiles, EachVersionOfNpyIsReadAndWhatIsWrongIsNamed) {
  for (const char version : {'\1', '\2', '\3'}) {
    const std::string file = npy_of("'<i4'", "(5,)", 20, version);
    write_file(path("in/v.npy"), file);
    const CustomPointer custom = one(R"({"name": "scan.i32.sum", "values": "v.npy"})").custom;
    EXPECT_EQ(custom->values.offset, file.size() - 20);
    EXPECT_EQ(custom->cells.sizes.at(0).items, 5);
  }
  EXPECT_THAT(npy_error(npy_of("'<f4'", "(5,)", 20)), HasSubstr(R"(its dtype is "<f4", which is not i32)"));
  EXPECT_THAT(npy_error(npy_of("'<i8'", "(5,)", 40)), HasSubstr("which is not i32"));
  EXPECT_THAT(npy_error(npy_of("'>i4'", "(5,)", 20)), HasSubstr("big-endian"));
  EXPECT_THAT(npy_error(npy_of("'|O'", "(5,)", 20)), HasSubstr("not of plain numbers"));
  EXPECT_THAT(npy_error(npy_of("'<i4'", "(5, 2)", 40)), HasSubstr("its shape is (5, 2)"));
  EXPECT_THAT(npy_error(npy_of("'<i4'", "(0,)", 0)), HasSubstr("no items"));
  EXPECT_THAT(npy_error(npy_of("'<i4'", "(5,)", 19)),
              HasSubstr("truncated: its shape needs 20 bytes of data, and it has 19"));
  EXPECT_THAT(npy_error(npy_of("'<i4'", "(5,)", 20).substr(0, 30)), HasSubstr("truncated within its header"));
  EXPECT_THAT(npy_error(npy_of("'<i4'", "(5,)", 20, 4)), HasSubstr("version is 4"));
  EXPECT_THAT(npy_error(std::string(20, '\1')), HasSubstr("does not start as a .npy"));
  EXPECT_THAT(error_of([&] { return read(with_test_types(R"({"name": "scan.best.argmax", "values": "é.npy"})")); }),
              HasSubstr("there is no file " + path("in/é.npy").string()));
}

TEST_F(WorkloadFiles, AStructsDataMayBeStructuredOrInRows) {
  const auto items_of = [&](const std::string& file, const std::vector<Member>& members) {
    write_file(path("in/v.npy"), file);
    const Workload workload = read(with_test_types(R"({"name": "scan.best.argmax", "values": "v.npy"})")).at(0);
    Custom custom = *workload.custom;
    custom.types[0].bytes = 16;
    custom.types[0].members = members;
    return with_data_checked(workload, custom).custom->values.items;
  };
  const std::vector<Member> padded{{0, 8, Scalar::f64}, {8, 4, Scalar::integer}};
  EXPECT_EQ(items_of(npy_of("[('score', '<f8'), ('index', '<i4'), ('', '|V4')]", "(3,)", 48), padded), 3);
  EXPECT_EQ(items_of(npy_of("'<f8'", "(3, 2)", 48), {{0, 8, Scalar::f64}, {8, 8, Scalar::f64}}), 3);
  for (const std::string dtype : {"[('score', '<f8'), ('index', '<i4')]", "[('index', '<i8'), ('score', '<f8')]"}) {
    EXPECT_THAT(error_of([&] { return items_of(npy_of(dtype, "(3,)", 48), padded); }),
                HasSubstr("which is not best (16 bytes)"));
  }
}

TEST_F(WorkloadFiles, ChangedDataOrAChangedHeaderIsMeasuredAgain) {
  const auto data_digest = [&](const std::string& bytes) {
    write_file(path("in/v.bin"), bytes);
    return one(R"({"name": "scan.i8.sum", "values": "v.bin"})").custom->digest;
  };
  EXPECT_NE(data_digest("ab"), data_digest("ac"));
  write_file(path("in/a.hpp"), "#include \"a.hpp\"\n # include <sub/b.hpp>\n");
  const auto header_digest = [&](const std::string& inner) {
    write_file(path("in/more/sub/b.hpp"), inner);
    return read(
               R"({"include_paths": "more", "types": {"a": {"type": "A", "header": "a.hpp"}}, "workloads": "scan.a.sum"})")
        .at(0)
        .custom->sources_digest;
  };
  EXPECT_NE(header_digest("struct A { int x; };"), header_digest("struct A { long x; };"));
}

TEST_F(WorkloadFiles, ASuitesNameStandsForThoseOfItsWorkloadsThatHaveNoEntry) {
  const std::vector<Workload> workloads = read(R"({"workloads": ["Extended", {"name": "unique.u8", "sizes": 5}]})");
  EXPECT_EQ(workloads.size(), extended_workloads().size());
  EXPECT_EQ(workloads.at(0).custom->cells.sizes.size(), 1);
  EXPECT_TRUE(holds(read_workload_file("pytorch", Family{}).workloads, parse_workload("segsort.bf16.i64")));
  EXPECT_EQ(read_workload_file("pytorch", Family{&rocm_platform(), rocprim_6}).workloads.size(), 12);
  EXPECT_THAT(error_of([] { return read_workload_file("extended", Family{&rocm_platform(), rocprim_6}); }),
              HasSubstr("NVIDIA's GPUs only"));
}

TEST_F(WorkloadFiles, SegmentsAndRunsEachGoWithTheirOwnOperations) {
  const auto with = [&](const std::string& name, const std::string& key, const std::string& kind) {
    return one(fmt::format(R"({{"name": "{}", "{}": {{"distribution": "{}", "length": "1K"}}}})", name, key, kind));
  };
  EXPECT_EQ(with("segsort.i32.i32", "segments", "Sparse").custom->cells.shapes.at(0).shape(), "sparse:1024");
  EXPECT_NE(with("segreduce.f32.sum", "segments", "about").custom->digest,
            with("segreduce.f32.sum", "segments", "constant").custom->digest);
  EXPECT_THAT(error_of([&] { return with("segreduce.f32.sum", "runs", "constant"); }), HasSubstr("is \"segments\""));
  EXPECT_THAT(error_of([&] { return with("unique.i32", "segments", "constant"); }), HasSubstr("has no segments"));
  EXPECT_THAT(error_of([&] { return with("unique.i32", "runs", "about"); }), HasSubstr("one of uniform,"));
}

TEST_F(WorkloadFiles, ASelectionTakesTheSharesThatItKeeps) {
  const Workload workload = one(R"({"name": "flagged.u8.f32", "kept": [0, {"percent": 30, "weight": 2}]})");
  EXPECT_THAT(workload.custom->cells.shapes,
              ::testing::ElementsAre(Cell{0, 0, 1, 0, "kept"}, Cell{0, 30, 2, 0, "kept"}));
  write_file(path("in/k.bin"), std::string(64, 'k'));
  EXPECT_EQ(one(R"({"name": "select.i32", "keys": "k.bin"})").custom->cells.shapes.at(0).shape(), "file");
  const std::map<std::string, std::string> causes{
      {R"({"name": "select.i32", "kept": 101})", "from 0 to 100"},
      {R"({"name": "select.i32", "kept": [5, 5]})", "in the list twice"},
      {R"({"name": "select.i32", "kept": 5, "keys": "k.bin"})", "zeros of their own"},
      {R"({"name": "select.i32", "runs": []})", "is \"kept\""},
      {R"({"name": "unique.i32", "kept": 5})", "has no predicate or flags"}};
  for (const auto& each : causes) {
    EXPECT_THAT(error_of([&] { return one(each.first); }), HasSubstr(each.second));
  }
}

TEST_F(WorkloadFiles, RealKeysAreOnlyEverTheFirstInput) {
  write_file(path("in/k.bin"), std::string(64, 'k'));
  for (const std::string name : {"ubk.i32.i64", "segsort.i32.i64"}) {
    const Workload workload = one(R"({"keys": "k.bin", "name": ")" + name + "\"}");
    const Layout layout = workload.layout();
    EXPECT_EQ(layout.buffers[0].file.items, 16);
    EXPECT_EQ(layout.buffers[1].file.path, "");
    EXPECT_EQ(workload.custom->cells.shapes.size(), layout.has_segments() ? 0 : 1);
  }
}

TEST_F(WorkloadFiles, SortsAndIndicesTakeNoTypesOfTheUsers) {
  EXPECT_THAT(error_of([&] { return read(with_test_types(R"("segsort.i32.best")")); }),
              HasSubstr("built-in types only"));
  EXPECT_THAT(error_of([&] { return read(with_test_types(R"("segreduce.best.argmax")")); }), HasSubstr("another name"));
  EXPECT_EQ(read(with_test_types(R"("reduce.best.argmax")")).at(0).custom->types.size(), 2);
}

TEST_F(WorkloadFiles, TypesThatAWorkloadDoesNotUseAreNoObstacleToIt) {
  for (const std::string name :
       {"segsort.f32.i64", "select.i32", "flagged.i8.i32", "native_scan.f32.sum", "native_scan.any32.any"}) {
    EXPECT_EQ(read(with_test_types('"' + name + '"')).at(0).name(), name);
  }
}

TEST_F(WorkloadFiles, TheSchemaHasTheKeysThatAreRead) {
  const auto schema = nlohmann::json::parse(read_file(source_path("docs/workloads.schema.json")));
  const std::map<std::string, std::string> probes{
      {"/properties", R"({"?": 0})"},
      {"/properties/types/additionalProperties/properties", R"({"types": {"a": {"?": 0}}, "workloads": []})"},
      {"/properties/operators/additionalProperties/properties", R"({"operators": {"a": {"?": 0}}, "workloads": []})"},
      {"/$defs/data/anyOf/1/properties", R"({"workloads": {"name": "rle.i8.i32", "keys": {"?": 0}}})"},
      {"/$defs/workload/properties", R"({"workloads": [{"?": 0}]})"}};
  for (const auto& probe : probes) {
    const std::string message = error_of([&] { return read(probe.second); });
    Strings keys;
    for (const auto& property : schema.at(nlohmann::json::json_pointer(probe.first)).items()) {
      keys.push_back(" " + property.key());
    }
    EXPECT_THAT(split(message.substr(message.rfind(':') + 1), ','), ::testing::UnorderedElementsAreArray(keys));
  }
}

TEST_F(WorkloadFiles, DamageIsAlwaysReadOrRefusedAsBadInput) {
  const std::string file = with_test_types(R"({"name": "rbk.cell.best.argmax", "sizes": [2^10], /* c */ "runs":
    {"distribution": "zipf", "max": 9, "exponent": 2}, "axes": {"items": "1..9"}, "tolerance": 1e-3}, "scan.i8.max",)");
  const std::string npy = npy_of("[('a', '<f4', (2,)), ('b', [('c', '|u1')], 3)]", "(3,)", 0);
  EXPECT_TRUE(always([&] {
    const bool is_npy = index_below(2) == 0;
    std::string text = is_npy ? npy : file;
    constexpr std::string_view letters = "{}[]()'\",:#/*\\^0 9.e-\xff";
    for (std::size_t edits = 1 + index_below(3); edits > 0; --edits) {
      text.replace(index_below(text.size()), index_below(3), index_below(2), letters[index_below(letters.size())]);
    }
    const std::string message =
        error_of([&] { is_npy ? void(parse_npy_header(text)) : void(parse_workload_file(text, path(), Family{})); });
    RC_ASSERT(message != "(another exit status)");
  }));
}

TEST(LooseJson, ReadsStrictJsonAsItIs) {
  EXPECT_TRUE(always([](const std::vector<std::string>& texts, int number) {
    const nlohmann::json value{{"texts", texts}, {"tricky", "# ,] /* 2^3 \\"}, {"numbers", {number, number * 1e-30}}};
    const std::string text = value.dump(number % 2 == 0 ? -1 : 1, ' ', false, nlohmann::json::error_handler_t::replace);
    RC_ASSERT(parse_loose_json(text) == nlohmann::json::parse(text));
  }));
}

TEST(TypeNames, HaveOneSpellingAndCannotBeCode) {
  EXPECT_EQ(parse_type_name(" ::geo :: Vec< unsigned  int,-3 ,a::B<>>"), "geo::Vec<unsigned int, -3, a::B<>>");
  for (const std::string name :
       {"", "int", "A; int x", "A<B", "A>", "A, B", "decltype(f())", "A\n#error", "A/*", "A<1+1>", "struct A"}) {
    EXPECT_THAT(error_of([&] { return parse_type_name(name); }), HasSubstr("is not a name like")) << name;
  }
  EXPECT_EQ(forward_declaration("a::b::C<float, long long>"), "namespace a::b {\ntemplate <class, class> struct C;\n}");
  for (const std::string name : {"C<3>", "C<a::D>", "C<int>::D", "std::multiplies<int>"}) {
    EXPECT_EQ(forward_declaration(name), std::nullopt) << name;
  }
  EXPECT_TRUE(always([] {
    const Strings pieces{"a", "int", "::", "<", ">", ",", " ", "3", "-", ";", "\n", "#", "("};
    const std::string text = join(*rc::gen::resize(8, rc::gen::container<Strings>(rc::gen::elementOf(pieces))), "");
    std::string name;
    if (error_of([&] { name = parse_type_name(text); }) == "(nothing was thrown)") {
      RC_ASSERT(name.find_first_of(";\n#(") == std::string::npos && parse_type_name(name) == name);
    }
  }));
}

TEST(Definitions, FromResultsAreCheckedFieldByField) {
  const std::string sound = definition_of({{{"affine", "geo::Affine", false, 8, true}}, "0123"});
  EXPECT_EQ(parse_call(parse_workload("scan.affine.std_plus", Family{}, parse_definition(sound)), "inclusive.offset32")
                .tuning_key(),
            "user::geo_Affine<8>, std_plus<user::geo_Affine<8>>, inclusive, offset32");
  const std::map<std::string, std::string> changes{{"geo::Affine", "A> {}; int x; struct B<A"},
                                                   {"geo::", "std::"},
                                                   {":8", ":-8"},
                                                   {"\"affine\"", "\"a b\""},
                                                   {"0123", "\\n"},
                                                   {"}]}", "}],\"x\":1}"}};
  for (const auto& [from, to] : changes) {
    std::string crafted = sound;
    crafted.replace(crafted.find(from), from.size(), to);
    EXPECT_THAT(error_of([&] { return parse_definition(crafted); }), HasSubstr("is not")) << crafted;
  }
}

TEST(Sensitivity, TellsATileThatIsCaughtFromOneThatIsToleratedOrChangesNothing) {
  const BufferLayout pairs{.element_bytes = 8, .members = {{0, 4, Scalar::f32}, {4, 2, Scalar::f16}}};
  const auto judge = [&](const std::vector<float>& with, const std::vector<float>& without, double tolerance) {
    const auto bytes = [](const std::vector<float>& values) {
      return std::span(reinterpret_cast<const unsigned char*>(values.data()), values.size() * sizeof(float));
    };
    const Sensitivity found = judge_dropped_tiles(pairs, tolerance, bytes(with), bytes(without));
    return std::tuple(found.caught, found.tolerated, found.is_enough());
  };
  const auto half = [](unsigned bits) { return std::bit_cast<float>(bits); };
  // The last pair differs only in its padding.
  const std::vector with{1000.0F, half(0x3C00), 10.0F, half(0x3C00), 5.0F, half(0x00003C00)};
  const std::vector without{1000.0F, half(0x3E00), 11.0F, half(0x3C00), 5.0F, half(0xAAAA3C00)};
  EXPECT_EQ(judge(with, without, 1e-4), std::tuple(2, 0, true));
  EXPECT_EQ(judge(with, without, 0.49), std::tuple(1, 1, false));
  EXPECT_EQ(judge(with, without, 0.5), std::tuple(0, 2, false));
  EXPECT_EQ(judge({1, half(0x7C00)}, {2, 0}, 0), std::tuple(0, 0, false));
}

} // namespace
} // namespace primtune::testing
