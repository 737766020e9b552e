#include "inspect/demangle.hpp"
#include "inspect/listing.hpp"
#include "inspect/type_names.hpp"
#include "primitives/registry.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"
#include "unit/made_up_binaries.hpp"

#include "unit/properties.hpp"
#include <nlohmann/json.hpp>

#include <sstream>

namespace primtune::testing::inspection {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

Strings captured(const std::string& name) {
  return split(trim(read_file(source_path("tests/kernel_names") / (name + ".txt"))), '\n');
}

ObjectFile object_of(const std::string& bytes, const std::string& label = "app") {
  std::istringstream stream(bytes);
  return read_elf(Extent(stream, label));
}

std::string listing_of(const std::vector<ObjectFile>& objects) {
  Inventory inventory;
  for (const ObjectFile& object : objects) {
    inventory.add(object);
  }
  return workload_listing(inventory);
}

json inspected(const Strings& names) { return json::parse(listing_of({object_of(elf_with_names(names))})); }

// Each workload with its forms, all of which the rest of the program must accept.
Strings workloads_in(const json& listing) {
  Strings lines;
  for (const json& entry : listing.at("workloads")) {
    const Workload workload = parse_workload(entry.at("name"));
    lines.push_back(workload.name);
    for (const json& form : entry.at("forms")) {
      lines.back() += " " + parse_form(workload, form).name;
    }
  }
  return lines;
}

json found_for(const json& listing, const std::string& workload) {
  for (const json& entry : listing.at("workloads")) {
    if (entry.at("name") == workload) {
      return entry.at("found");
    }
  }
  throw std::runtime_error("no " + workload + " in " + listing.dump());
}

json skipped_for(const json& listing, const std::string& reason) {
  for (const json& entry : listing.at("skipped")) {
    if (entry.at("reason").get<std::string>().find(reason) != std::string::npos) {
      return entry;
    }
  }
  throw std::runtime_error("no '" + reason + "' in " + listing.at("skipped").dump());
}

std::string source_name(const std::string& identifier) { return std::to_string(identifier.size()) + identifier; }

// An inclusive scan of ints as CCCL 3.0 has it. The operator is a mangled type.
std::string scan_with(const std::string& op, const std::string& stamp = "CUB_300001_SM_900") {
  const std::string cub = "N3cub" + (stamp.empty() ? "" : source_name(stamp));
  return fmt::format("_Z{0}6detail4scan16DeviceScanKernelI{0}6detail4scan10policy_hubIiiij{1}E10Policy1000E"
                     "PiPii{1}{0}8NullTypeEjiLb0EiEEvv",
                     cub, op);
}

const std::string sum = "N4cuda3std3__44plusIvEE";

class Captured : public ::testing::TestWithParam<std::string> {
protected:
  const json listing = inspected(captured(GetParam()));
  const int series = parse_series(GetParam());
};

TEST_P(Captured, GivesTheCallsThatRowsReach) {
  const std::string streaming = series >= 301 ? " offset64" : "";
  Strings expected{"ntr.i128.i32 offset32" + streaming,
                   "rbk.i16.f64.sum offset64",
                   "rbk.i32.bf16.max offset32",
                   "rle.i32.i64 offset32" + streaming,
                   "scan.f16.max inclusive.offset32",
                   "scan.f32.std_plus exclusive.offset32 inclusive.offset32",
                   "scan.i32.sum exclusive.offset64 inclusive.offset32",
                   "scan.i64.min inclusive.offset32",
                   "scan.u8.sum inclusive.offset32"};
  if (series >= 300) { // before that, Thrust has a plus of its own
    expected.insert(expected.end() - 1, "scan.u32.sum inclusive.offset32 inclusive.offset64");
  }
  EXPECT_EQ(workloads_in(listing), expected);

  const json found = found_for(listing, "scan.i32.sum");
  EXPECT_THAT(found.at("cccl").get<Strings>(), ElementsAre(::testing::StartsWith(GetParam() + ".")));
  EXPECT_EQ(found.at("architectures").get<Strings>(), Strings{"sm_90"});
  EXPECT_EQ(found.at("offset_bits").dump(), "[32,64]");
  EXPECT_EQ(found.at("cub_policy"), "tuned");
  EXPECT_EQ(found_for(listing, "scan.f32.std_plus").at("cub_policy"), "default");
  EXPECT_EQ(found_for(listing, "rle.i32.i64").at("cub_policy"), "default");
  EXPECT_EQ(found_for(listing, "scan.f16.max").at("cub_policy"), series >= 304 ? "default" : "tuned");
}

TEST_P(Captured, ShowsWhatToAddForTheUsersOwnTypes) {
  EXPECT_EQ(skipped_for(listing, "geo::Affine and geo::Compose").at("add"), json::parse(R"({
    "types": {"affine": {"type": "geo::Affine", "header": "affine.hpp"}},
    "operators": {"compose": {"type": "geo::Compose", "header": "compose.hpp"}},
    "include_paths": ["include"],
    "workloads": [{"name": "scan.affine.compose", "forms": ["inclusive.offset32"]}]})"));
  EXPECT_EQ(skipped_for(listing, "geo::Saturate").at("add")["operators"]["saturate_i32_20"]["type"],
            "geo::Saturate<int, 20>");
  EXPECT_EQ(skipped_for(listing, "geo::Cell").at("add")["workloads"][0]["name"], "rle.cell.i32");
}

TEST_P(Captured, SaysWhyTheOtherCallsAreOutOfReach) {
  for (const char* reason :
       {"The operator is a lambda.", "The operator is in an anonymous namespace.",
        "The iterator of the input is thrust::counting_iterator, not a pointer.",
        "The iterator of the values is thrust::counting_iterator, not a pointer.",
        "The input and the output differ in type.", "The input and the initial value differ in type.",
        "The scan is inclusive and has an initial value.", "Thrust has a kernel and policies of its own for this.",
        "primtune does not tune this primitive."}) {
    const json entry = skipped_for(listing, reason);
    EXPECT_EQ(entry.at("reason"), reason);
    EXPECT_FALSE(entry.contains("add")) << reason;
  }
  EXPECT_EQ(skipped_for(listing, "the output differ")["calls"][0]["output"], "long");
  EXPECT_EQ(listing.at("skipped").size(), series >= 300 ? 12 : 14);
}

INSTANTIATE_TEST_SUITE_P(Inspect, Captured, ::testing::Values("2.8", "3.0", "3.1", "3.2", "3.3", "3.4", "3.5"),
                         [](const auto& version) { return std::to_string(parse_series(version.param)); });

TEST(Inspect, SeesThroughWrappedNamespacesAndRows) {
  for (const std::string name : {"prefixed_rows_3.0", "rows_3.5", "wrapped_3.4"}) {
    const json listing = inspected(captured(name));
    EXPECT_THAT(workloads_in(listing), ElementsAre("ntr.i32.i32 offset32", "rbk.i32.i32.sum offset32",
                                                   "rle.i32.i64 offset32", "scan.i32.sum inclusive.offset32"));
    EXPECT_EQ(listing.at("skipped"), json::array()) << name;
    EXPECT_EQ(found_for(listing, "rle.i32.i64").value("primtune_rows", Strings()),
              name == "wrapped_3.4" ? Strings() : Strings{"sm_90"});
  }
}

TEST(Inspect, TakesWhatAWrappedNameLacksFromTheRestOfTheFile) {
  const json alone = found_for(inspected({scan_with(sum, "")}), "scan.i32.sum");
  EXPECT_EQ(alone.at("cccl")[0], "3.0 to 3.3");
  EXPECT_EQ(alone.at("cub_policy"), "unknown");

  const std::string thrust = "_ZN6thrust" + source_name("_V_300200_SM_860_900") + "3seqE";
  const std::string too_new = "_ZN6thrust" + source_name("_V_300500_SM_900") + "3seqE";
  const json beside = found_for(inspected({scan_with(sum, ""), thrust, too_new}), "scan.i32.sum");
  EXPECT_EQ(beside.at("cccl").get<Strings>(), Strings{"3.2.0"});
  EXPECT_EQ(beside.at("cub_policy"), "mixed");
  EXPECT_EQ(beside.at("cub_policy_on"), json::parse(R"({"default": ["sm_86"], "tuned": ["sm_90"]})"));
}

TEST(Inspect, DoesNotChooseBetweenVersionsThatDisagree) {
  const FoundCall call = read_call("cub::DeviceScanKernel<cub::detail::scan::policy_hub<int, int, int, long, "
                                   "cuda::std::plus<void>>::Policy1000, int*, int*, S, cuda::std::plus<void>, "
                                   "cub::NullType, long, int, false, int>")
                             .value_or(FoundCall());
  EXPECT_EQ(stock_policy(call, {300, 301}, Arch{75}), StockPolicy::fallback);
  EXPECT_EQ(stock_policy(call, {302, 303}, Arch{75}), StockPolicy::tuned);
  EXPECT_EQ(stock_policy(call, {301, 302}, Arch{75}), StockPolicy::unknown);
}

TEST(Inspect, NamesOtherVersionsAndPassesOverOtherLibraries) {
  const json listing = inspected({scan_with(sum, "CUB_200400_900_NS"), scan_with(sum, "_V_400000_SM_900"),
                                  "_ZN3cub16DeviceScanKernelIiiEEvv", "_ZN2at4cuda3cub17final_scan_kernelIiEEvv"});
  EXPECT_EQ(skipped_for(listing, "CCCL 2.4.0").at("remedy"), "Build with CCCL 2.8 to 3.5, and inspect again.");
  EXPECT_EQ(skipped_for(listing, "CCCL 4.0.0").at("count"), 1);
  EXPECT_EQ(skipped_for(listing, "not those of a supported CCCL").at("count"), 1);
  EXPECT_EQ(listing.at("skipped").size(), 3);
  EXPECT_THAT(workloads_in(listing), IsEmpty());
}

std::string reasons_against(const std::string& demangled) {
  Strings reasons;
  for (const Obstacle& obstacle : read_call(demangled).value_or(FoundCall{.obstacles = {{"unread"}}}).obstacles) {
    reasons.push_back(obstacle.reason);
  }
  return join(reasons, " ");
}

TEST(Inspect, HoldsRunsToWhatTheAdaptersRequire) {
  const auto runs = [](const std::string& arrays, const std::string& equality = "cuda::std::equal_to<void>") {
    return reasons_against(fmt::format("cub::DeviceRleSweepKernel<cub::detail::rle::non_trivial_runs::policy_hub<int, "
                                       "int>::Policy1000, {}, State, {}, int>",
                                       arrays, equality));
  };
  EXPECT_EQ(runs("thrust::detail::normal_iterator<thrust::device_ptr<int const> >, unsigned int*, int*, short*"), "");
  EXPECT_EQ(runs("int*, long*, int*, int*"), "The lengths and the offsets differ in type.");
  EXPECT_EQ(runs("int*, short*, short*, int*"), "The type of the lengths is not an integer of 32 or 64 bits.");
  EXPECT_THAT(runs("int*, int*, int*, float*"), HasSubstr("the run count is not an integer"));
  EXPECT_THAT(runs("int volatile*, int*, int*, int*"), HasSubstr("The iterator of the keys"));
  EXPECT_THAT(runs("bool*, int*, int*, int*"), HasSubstr("the keys is bool"));
  EXPECT_THAT(runs("main::Key*, int*, int*, int*"), HasSubstr("the keys is local to a function"));
  EXPECT_THAT(runs("int*, int*, int*, int*", "Near"), HasSubstr("not compared by"));
}

TEST(Inspect, HoldsScansToWhatTheAdaptersRequire) {
  const auto scan = [](const std::string& initial, const std::string& accumulator, const std::string& stable = "false",
                       const std::string& policy = "cub::detail::scan::policy_selector_from_types<a, b, c, d, e>") {
    return reasons_against(fmt::format("cub::DeviceScanKernel<{}, short*, short*, State, cuda::std::plus<void>, {}, "
                                       "int, {}, false, {}, short>",
                                       policy, initial, accumulator, stable));
  };
  EXPECT_EQ(scan("cub::detail::InputValue<short, short*>", "int"), "");
  EXPECT_THAT(scan("cub::detail::InputValue<short, short const*>", "int"), HasSubstr("FutureValue"));
  EXPECT_THAT(scan("cub::NullType", "short"), HasSubstr("does not accumulate in int"));
  EXPECT_THAT(scan("cub::NullType", "int", "true"), HasSubstr("determinism"));
  EXPECT_THAT(scan("cub::NullType", "int", "false", "Mine"), HasSubstr("a policy of its own"));
}

TEST(Inspect, GivesEveryUserTypeANameOfItsOwn) {
  const json listing = inspected({scan_with("N1a3SumE"), scan_with("N1b3SumE"), scan_with("St10multipliesIiE")});
  EXPECT_EQ(skipped_for(listing, "a::Sum")["add"]["workloads"][0]["name"], "scan.i32.sum_2");
  EXPECT_EQ(skipped_for(listing, "b::Sum")["add"]["workloads"][0]["name"], "scan.i32.sum_3");
  EXPECT_EQ(skipped_for(listing, "std::multiplies")["add"]["operators"]["multiplies_i32"]["header"], "functional");
}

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

TEST(TypeNames, StampsOfEachSpellingAreRead) {
  const BuildStamp stamp{{3, 0, 1}, {Arch{80}, Arch{100}}};
  for (const char* name : {"CUB_300001_SM_800_1000", "THRUST_300001_SM_800_1000_NS", "_V_300001_SM_800_1000",
                           "CUB_300001_SM_80_100_NVHPC"}) {
    EXPECT_EQ(parse_stamp(name), stamp) << name;
  }
  EXPECT_EQ(parse_stamp("CUB_HELPERS"), std::nullopt);
}

class Binaries : public Sandbox {
protected:
  // The label of each object, and how many kernels it has.
  [[nodiscard]] Strings objects_in(const std::string& contents) const {
    write_file(path("file"), contents);
    Strings objects;
    read_binary(path("file"), [&](const ObjectFile& object) {
      objects.push_back(fmt::format("{} {}", object.label.substr(path().string().size()), object.kernels.size()));
    });
    return objects;
  }
  [[nodiscard]] std::string refusal_of(const std::string& contents) const {
    return error_of([&] { return objects_in(contents); });
  }

  const std::string elf = elf_with_names({scan_with(sum)});
};

TEST_F(Binaries, ArchivesOfEachKindAreRead) {
  const std::string names = archive_member("//", "a_name_of_some_length.o/\nsub/a.o/\ninner.a/\n");
  const std::string archive = "!<arch>\n" + archive_member("/", "index") + names + archive_member("/0", elf) +
                              archive_member("notes.txt/", "odd") +
                              archive_member("#1/8", std::string("bsd.o\0\0\0", 8) + elf);
  EXPECT_THAT(objects_in(archive), ElementsAre("file(a_name_of_some_length.o) 1", "file(bsd.o) 1"));
  EXPECT_THAT(objects_in("!<arch>\n"), IsEmpty());

  const std::string thin = "!<thin>\n" + names + member_header("/25", elf.size()) + member_header("/34:8", elf.size());
  write_file(path("inner.a"), "!<arch>\n" + archive_member("b.o/", elf));
  EXPECT_THAT(refusal_of(thin), HasSubstr("file(sub/a.o), a member of a thin archive: No such file"));
  write_file(path("sub/a.o"), elf);
  EXPECT_THAT(objects_in(thin), ElementsAre("file(inner.a)(b.o) 1", "file(sub/a.o) 1"));
  EXPECT_THAT(refusal_of("!<thin>\n" + member_header("file/", 8)), HasSubstr("thin archive within a thin archive"));
}

TEST_F(Binaries, WhatIsNoBinaryIsNamed) {
  EXPECT_THAT(refusal_of(""), HasSubstr("file is empty"));
  EXPECT_THAT(refusal_of("int main() {}"), HasSubstr("not an executable, a shared library, an archive or an object"));
  EXPECT_THAT(refusal_of("#!/bin/sh\n"), HasSubstr("a script"));
  EXPECT_THAT(refusal_of("PK\3\4"), HasSubstr("unpack it"));
  EXPECT_THAT(refusal_of(std::string(elf).replace(EI_CLASS, 1, 1, ELFCLASS32)), HasSubstr("not 64-bit"));
  EXPECT_THAT(refusal_of("!<arch>\n" + std::string(60, 'x')), HasSubstr("no member's header at byte 8"));
  EXPECT_THAT(refusal_of(("!<arch>\n" + archive_member("a.o/", elf)).substr(0, 200)), HasSubstr("truncated"));
  for (std::size_t size = SELFMAG; size < elf.size(); ++size) {
    EXPECT_THAT(error_of([&] { return object_of(elf.substr(0, size)); }), HasSubstr("app is truncated")) << size;
  }
}

TEST_F(Binaries, OnlyConstantDataHoldsKernels) {
  const std::string name = scan_with(sum);
  const std::string symbols = made_up_elf({{".strtab", name, 0, SHT_STRTAB}, {".debug_str", name, 0}});
  EXPECT_THAT(object_of(symbols).kernels, IsEmpty());

  Elf64_Ehdr cubin = made_up_header();
  cubin.e_machine = EM_CUDA;
  EXPECT_THAT(object_of(made_up_elf({{".strtab", name, 0, SHT_STRTAB}}, cubin)).kernels, ElementsAre(name));

  Elf64_Ehdr sectionless = made_up_header();
  sectionless.e_phoff = sizeof sectionless;
  sectionless.e_phnum = 1;
  const Elf64_Phdr segment{.p_type = PT_LOAD, .p_offset = sizeof sectionless + sizeof segment, .p_filesz = name.size()};
  EXPECT_THAT(object_of(record_bytes(sectionless) + record_bytes(segment) + name).kernels, ElementsAre(name));
}

TEST_F(Binaries, SectionsThatOverlapAreRefused) {
  std::string bytes = made_up_elf({{".rodata", std::string(4096, 'x')}, {"a", "x"}, {"b", "x"}});
  const std::size_t first = bytes.size() - (4 * sizeof(Elf64_Shdr));
  const std::string entry = bytes.substr(first, sizeof(Elf64_Shdr));
  EXPECT_THAT(refusal_of(bytes.replace(first, 3 * entry.size(), entry + entry + entry)), HasSubstr("overlap"));
}

TEST_F(Binaries, IntermediateCodeIsReportedAndNotTakenForEmpty) {
  const json listing = json::parse(listing_of({object_of(made_up_elf({{".gnu.lto_.decls", "x", 0}}))}));
  EXPECT_EQ(skipped_for(listing, "link-time optimisation").at("files")[0], "app");
  EXPECT_FALSE(object_of(made_up_elf({{".gnu.lto_.decls", "x", 0}, {".rodata", "x"}})).awaits_linking);
}

std::string text_of(const Strings& pieces) {
  return join(*rc::gen::container<Strings>(rc::gen::elementOf(pieces)), "");
}

TEST(InspectProperties, NamesDoNotDependOnHowTheBytesArrive) {
  EXPECT_TRUE(always([] {
    const std::string bytes = text_of({"_ZN", "_", "Z", "N", "3cub", " ", std::string(1, '\0')}) +
                              std::string(index_below(8) == 0 ? longest_mangled_name - index_below(4) : 0, 'x') +
                              text_of({"_ZN", "a", " "});
    const auto names_by = [&](std::size_t step) {
      Strings names;
      NameScanner scanner([&](std::string_view name) { names.emplace_back(name); });
      for (std::size_t at = 0; at < bytes.size(); at += step) {
        scanner.feed(std::string_view(bytes).substr(at, step));
      }
      scanner.finish();
      return names;
    };
    const Strings whole = names_by(bytes.size());
    RC_ASSERT(names_by(1 + index_below(5) + (bytes.size() / 1000 * 100)) == whole);
    RC_ASSERT(whole.empty() == (bytes.find("_ZN") == std::string::npos));
  }));
}

std::string any_type(int depth) {
  std::string type = *rc::gen::elementOf(
      Strings{"int", "a::b", "c const*", "f(x, y)::{lambda(z)#1}", "(anonymous namespace)::d", "e::operator>(x)::g"});
  Strings arguments(depth == 0 ? 0 : index_below(3));
  std::ranges::generate(arguments, [&] { return any_type(depth - 1); });
  return arguments.empty() ? type : type + "<" + join(arguments, ", ") + " >";
}

TEST(InspectProperties, TemplateArgumentsComeBackWhole) {
  EXPECT_TRUE(always([] {
    Strings arguments(1 + index_below(4));
    std::ranges::generate(arguments, [] { return any_type(3); });
    RC_ASSERT(split_template("k<" + join(arguments, ", ") + ">").arguments == arguments);
  }));
}

TEST(InspectProperties, SuggestedNamesAreLowerCaseIdentifiers) {
  EXPECT_TRUE(always([] {
    const std::string name = suggested_name(text_of({"A", "b", "9", "_", "::", "<", ">", ", ", ".", "\xff", "int"}));
    RC_ASSERT(::testing::Value(name, ContainsRegex("^[a-z][a-z0-9_]*$")));
  }));
}

TEST(InspectProperties, TheOrderOfTheFilesDoesNotShow) {
  const Strings names = captured("3.0") + captured("3.5") + captured("wrapped_3.4");
  EXPECT_TRUE(always([&] {
    const auto any_object = [&](const std::string& label) {
      return object_of(elf_with_names({names[index_below(names.size())], names[index_below(names.size())]}), label);
    };
    const ObjectFile first = any_object("first");
    const ObjectFile second = any_object("second");
    RC_ASSERT(listing_of({first, second}) == listing_of({second, first}));
  }));
}

TEST(InspectProperties, ADamagedFileGivesAValidListingOrIsRefused) {
  const Strings names = captured("3.1");
  EXPECT_TRUE(always([&] {
    std::string bytes = elf_with_names({names[index_below(names.size())], names[index_below(names.size())]});
    for (std::size_t count = index_below(6); count > 0; --count) {
      bytes[index_below(bytes.size())] = static_cast<char>(index_below(256));
    }
    try {
      const json listing = json::parse(listing_of({object_of(bytes)}));
      RC_ASSERT(::testing::Value(error_of([&] { return workloads_in(listing); }), "(nothing was thrown)"));
    } catch (const Error& error) {
      RC_ASSERT(error.status() == ExitStatus::bad_input);
    }
  }));
}

} // namespace
} // namespace primtune::testing::inspection
