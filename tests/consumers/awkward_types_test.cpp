// What compiles with stock compiles with the native kernels.
#include "consumers/consumer.hpp"
#include "support/made_up_reductions.hpp"

#include <regex>
#include <set>

namespace primtune::testing {
namespace {

// Those at namespace scope, whose definitions start in the first column.
std::set<std::string> functions_in(const FileTree& headers) {
  const std::regex definition(R"(^(?:template <.*> )?(?:PRIMTUNE_DEVICE|__host__|auto|cudaError_t) [^(=]*?(\w+)\()");
  std::set<std::string> names;
  for (const auto& [name, text] : headers) {
    for (const std::string& line : split(text, '\n')) {
      if (std::smatch found; !line.starts_with(' ') && std::regex_search(line, found, definition)) {
        names.insert(found[1]);
      }
    }
  }
  return names;
}

using AwkwardTypes = Consumer;

TEST_F(AwkwardTypes, CompileBesideFunctionsThatAreNamedLikeTheHeadersOwn) {
  std::vector rows = mapped(Strings{"scan.any64.any", "sbk.any64.any64.any", "sbk.any32.any64.any",
                                    "sbk.any64.any32.any", "rbk.any64.any64.any", "rle.any64.any32", "ntr.any64.any32",
                                    "select.any32", "flagged.any32.any64", "ubk.any64.any64"},
                            made_up_class_row);
  rows.push_back(made_up_reduction_class("any64"));
  rows.push_back(made_up_sort("f32.i64", "ascending.offset32"));
  generate({made_up_results(rows)});
  const std::set<std::string> names = functions_in(tree("generated"));
  ASSERT_THAT(names, ::testing::IsSupersetOf({"prefetch", "from_lane", "raw"}));
  write_file(path("same_names.hpp"),
             join(mapped(names, [](const std::string& name) { return "PROGRAMS_OWN(" + name + ")\n"; }), ""));
  const Strings flags{"-arch=compute_90", "-c", "--keep", "-I.", "-Igenerated", "-DPRIMTUNE_NATIVE"};
  ASSERT_TRUE(exits(nvcc("awkward_types.cu", flags + quickly()), 0));
  const std::string ptx = read_file(path("awkward_types.ptx"));
  // Each of the 15 single-pass calls has a kernel for each of its row's two classes.
  EXPECT_EQ(kernel_names(ptx, "run_tiles").size(), 2 * 15);
  EXPECT_THAT(ptx, ::testing::AllOf(HasSubstr("6native9reduction"), HasSubstr("6native4sort")));
}

TEST_F(AwkwardTypes, TakeNativeKernelsThoughTheyAllowOnlyCubsWaysUnlessTheirItemsCannotBeHeld) {
  std::vector rows =
      mapped(Strings{"scan.any32.any", "sbk.any32.any32.any", "rbk.any32.any32.any", "rle.any32.any32",
                     "ntr.any32.any32", "select.any32", "flagged.any32.any32", "unique.any32", "ubk.any32.any32"},
             made_up_class_row);
  rows.push_back(made_up_reduction_class("any32"));
  rows.push_back(made_up_sort("f32.i64", "ascending.offset32"));
  generate({made_up_results(rows)});
  const Strings flags{"-arch=compute_90", "-c", "--keep", "--extended-lambda", "-Igenerated", "-DPRIMTUNE_NATIVE"};
  const std::string object = compiled("only_cubs_ways.cu", flags + quickly());
  const std::string ptx = read_file(path("only_cubs_ways.ptx"));
  // Each of the other 18 single-pass calls has a kernel for each of its row's two classes.
  EXPECT_THAT(kernel_names(ptx, "9run_tiles"), ::testing::SizeIs(2 * 18));
  EXPECT_THAT(kernel_names(ptx, "15reduce_segments"), ::testing::Contains(HasSubstr("7TwoSums")));
  EXPECT_THAT(kernel_names(ptx, "19sort_short_segments"), ::testing::Contains(HasSubstr("13TwoSubscripts")));
  const auto of_the_others = ::testing::AllOf(
      ::testing::Contains(HasSubstr("8Computed")),
      ::testing::Each(::testing::Not(::testing::AnyOf(HasSubstr("9Unmovable"), HasSubstr("8Explicit")))));
  // Both of nvcc's passes must agree.
  EXPECT_THAT(kernel_names(ptx, "8primtune6native"), of_the_others);
  EXPECT_THAT(launchers_in(object), of_the_others);
  // `inspect` must see through the wrappers, to join each native kernel to its call.
  EXPECT_THAT(primtune({"inspect", "out", "--results", "results.json"}).err,
              HasSubstr(", 20 of them with native kernels"));
}

} // namespace
} // namespace primtune::testing
