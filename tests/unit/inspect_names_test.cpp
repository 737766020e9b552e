// Demangling names, hostile ones too, and taking them apart.
#include "inspect/demangle.hpp"
#include "inspect/type_names.hpp"
#include "unit/error_of.hpp"
#include "unit/inspect_listings.hpp"

namespace primtune::testing::inspection {
namespace {

TEST(Inspect, ReadsNamesThatTheRuntimesDemanglerRefuses) {
  std::string op = "N3geo4ManyI";
  for (int i = 0; i < 120; ++i) {
    op += "Li" + std::to_string(i) + "E";
  }
  const std::string name = scan_with(op + "EE");
  ASSERT_GT(name.size(), 1024);
  EXPECT_THAT(skipped_for(inspected({name}), "geo::Many").dump(), HasSubstr("117, 118, 119>"));
}

// Each level repeats the one before it twice, so that the text doubles.
std::string doubling_types(int levels) {
  std::string types = "1pIiiE";
  for (int level = 0; level < levels; ++level) {
    types += fmt::format("S0_IS{0}_S{0}_E", static_cast<char>(level < 9 ? '1' + level : 'A' + level - 9));
  }
  return types;
}

TEST(Inspect, SurvivesNamesThatWouldExhaustTheDemangler) {
  EXPECT_EQ(demangle("_Z1fI" + doubling_types(1) + "Evv"), "f<p<int, int>, p<p<int, int>, p<int, int> > >");
  EXPECT_EQ(demangle("_Z1fI" + doubling_types(34) + "Evv"), std::nullopt);
  std::string backtracking = "_ZN1acv";
  for (int level = 0; level < 60; ++level) {
    backtracking += "T_I";
  }
  EXPECT_EQ(demangle(backtracking + "i" + std::string(61, 'E') + "v"), std::nullopt);

  const json listing = inspected({scan_with(std::string(30'000, 'P') + "i"), scan_with(std::string(1 << 20, 'P') + "i"),
                                  scan_with("N3geo"), scan_with(sum)});
  EXPECT_EQ(skipped_for(listing, "malformed, too long or too deeply nested").at("count"), 3);
  EXPECT_THAT(workloads_in(listing), ElementsAre("scan.i32.sum inclusive.offset32"));
}

TEST(Inspect, RefusesAFileFullOfMalformedNames) {
  Strings names;
  for (int i = 0; i < 33; ++i) {
    names.push_back(fmt::format("_ZN3cub16DeviceScanKernelI{}", i));
  }
  EXPECT_THAT(error_of([&] { inspected(names); }), HasSubstr("app is damaged: over 32 kernel names are malformed"));
}

TEST(Inspect, KeepsTextFromTheBinaryAsText) {
  const std::string label = "a\"\n\x1b[2J\xff.o";
  const std::string text = listing_of({object_of(elf_with_names({scan_with(source_name("Gr\xc3\xb6\xff"))}), label)});
  EXPECT_TRUE(std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
  const json entry = json::parse(text).at("skipped").at(0);
  EXPECT_EQ(entry.at("files")[0], "a\"\n\x1b[2J\xef\xbf\xbd.o");
  EXPECT_EQ(entry.at("add")["workloads"][0]["name"], "scan.i32.gr");
}

TEST(TypeNames, SplitAroundOperatorsAndExpressions) {
  const TemplateId id = split_template("k<a::operator<(b, c)::{lambda(d, e)#1}, f<((1)>(2))>, my_operator<g>>::h");
  EXPECT_EQ(id.name, "k");
  EXPECT_THAT(id.arguments, ElementsAre("a::operator<(b, c)::{lambda(d, e)#1}", "f<((1)>(2))>", "my_operator<g>"));
  EXPECT_EQ(id.tail, "::h");
  EXPECT_EQ(split_template("k<a, b").name, "k<a, b");
  EXPECT_EQ(source_spelling("thrust::_V_300200_SM_900::a[abi:x]<std::__cxx11::b<cuda::std::__4::c> >"),
            "thrust::a<std::b<cuda::std::c>>");
}

TEST(TypeNames, ArgumentsAreKnownInAnyNamespaceAndConstantsByNumber) {
  EXPECT_TRUE(is_spelt("(mine::cub::SelectImpl)2", "2"));
  EXPECT_FALSE(is_spelt("(cub::SelectImpl)12", "2"));
  EXPECT_TRUE(is_spelt("true", "1"));
  EXPECT_FALSE(is_spelt("false", "1"));
  EXPECT_TRUE(is_spelt("mine::cub::Pair<a, b>", "cub::Pair"));
  EXPECT_FALSE(is_spelt("cub::Pair<a, b>*", "cub::Pair"));
  EXPECT_FALSE(is_spelt("unsigned int", "int"));
}

TEST(TypeNames, StampsOfEachSpellingAreRead) {
  const BuildStamp stamp{{3, 0, 1}, {Arch{80}, Arch{100}}};
  for (const char* name : {"CUB_300001_SM_800_1000", "THRUST_300001_SM_800_1000_NS", "_V_300001_SM_800_1000",
                           "CUB_300001_SM_80_100_NVHPC"}) {
    EXPECT_EQ(parse_stamp(name), stamp) << name;
  }
  EXPECT_EQ(parse_stamp("CUB_HELPERS"), std::nullopt);
}

TEST(TypeNames, ALambdaIsKnownByItsFunctionWhateverItsFile) {
  EXPECT_EQ(source_spelling("f<_INTERNAL_0a1b_4_a_cu_main::count()::{lambda(int)#2}>"), "f<count()::{lambda(int)#2}>");
  EXPECT_EQ(first_lambda("int*,it<app::Table::count<pair<int, int>>(int (*)()) const::{lambda(int)#12}>"), "count#12");
  EXPECT_EQ(first_lambda("main::{lambda()#1}"), "main#1");
  EXPECT_EQ(first_lambda("int*,float*"), "");
}

} // namespace
} // namespace primtune::testing::inspection
