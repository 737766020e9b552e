// Which changes to the device code make results stale, and which do not.
#include "compile/device_code.hpp"
#include "db/results_files.hpp"
#include "model/panel.hpp"
#include "model/workload_names.hpp"
#include "support/sandbox.hpp"

namespace primtune::testing {
namespace {

const FileTree& two_kernels() {
  static const FileTree code{
      {"scan/kernel.cuh",
       "// Scans.\n#include \"tile.cuh\"\n#include <common/warp.cuh>\n#include <cub/a.cuh>\nint a;\n"},
      {"scan/tile.cuh", "#include \"../common/warp.cuh\"\n#include \"kernel.cuh\"\nint tile;\n"},
      {"common/warp.cuh", "int warp;\n"},
      {"sort/kernel.cuh", "#include <common/warp.cuh>\nint sort;\n"}};
  return code;
}

std::string digest_from(const std::string& file, const FileTree& code, const std::string& stand_ins = {}) {
  return digest_of_code({"#include \"" + file + "\"\n"}, code, stand_ins);
}

FileTree with_edit(const std::string& file, const std::string& from, const std::string& to) {
  FileTree code = two_kernels();
  std::string& text = code[file];
  text.replace(text.find(from), from.size(), to);
  return code;
}

TEST(CodeDigest, StaysWhenFilesAreMovedOrRenamed) {
  const FileTree moved{
      {"a/b/main.cuh", "#include <lanes.cuh>\n#include \"../part.cuh\"\n#include <cub/a.cuh>\nint a;\n"},
      {"a/part.cuh", "int tile;\n"},
      {"lanes.cuh", "int warp;\n"}};
  EXPECT_EQ(digest_from("a/b/main.cuh", moved), digest_from("scan/kernel.cuh", two_kernels()));
}

TEST(CodeDigest, StaysWhenCommentLinesOrOtherFilesChange) {
  for (const FileTree& code :
       {with_edit("scan/kernel.cuh", "// Scans.", "// It scans.\n\n  // Really."),
        with_edit("common/new.cuh", "", "int unused;\n"), with_edit("sort/kernel.cuh", "int sort", "long sort")}) {
    EXPECT_EQ(digest_from("scan/kernel.cuh", code), digest_from("scan/kernel.cuh", two_kernels()));
  }
}

TEST(CodeDigest, ChangesWithAnyCodeThatIsIncluded) {
  std::set<std::string> digests;
  for (const FileTree& code :
       {two_kernels(), with_edit("scan/kernel.cuh", "int a", "long a"), with_edit("scan/tile.cuh", "int t", "long t"),
        with_edit("common/warp.cuh", "int", "long"), with_edit("scan/kernel.cuh", "cub/a", "cub/b"),
        with_edit("scan/kernel.cuh", "#include \"tile.cuh\"", ""), with_edit("scan/kernel.cuh", "int a", "// int a")}) {
    EXPECT_TRUE(digests.insert(digest_from("scan/kernel.cuh", code)).second) << digests.size();
  }
  EXPECT_NE(digest_of_code({"int x;"}, {}), digest_of_code({"int y;"}, {}));
}

TEST(CodeDigest, CoversAStandInForALibrarysHeader) {
  const auto with_stand_in = [](const std::string& text) {
    return digest_from("scan/kernel.cuh", with_edit("light/cub/a.cuh", "", text), "light");
  };
  EXPECT_NE(with_stand_in("int x;"), with_stand_in("int y;"));
}

TEST(KernelDigests, EachOperationAndKindOfBuildHasOne) {
  std::map<std::string, std::string> by_prefix;
  std::set<std::string> digests;
  for (const Workload& plain : suites_workloads()) {
    for (const Workload& workload : {plain, opted_in(plain, opt_ins().at(0)).value_or(plain)}) {
      const std::string& digest = kernel_hash(workload);
      EXPECT_EQ(by_prefix.emplace(split(workload.name(), '.').front(), digest).first->second, digest);
      digests.insert(digest);
    }
  }
  EXPECT_EQ(digests.size(), by_prefix.size());
}

// Those of `candidates`, which are real files, that count in the digest of a workload's variants and fixture.
std::set<std::string> files_that_count(const std::string& name, const Strings& candidates) {
  const Workload workload = parse_workload(name);
  const FileTree code = harness_sources(workload.family.platform);
  const Strings sources{
      program_source(workload.searched().front()->description().sources.front(), Call::first_of(workload)),
      program_source(fixture_template(workload), Call::first_of(workload))};
  std::set<std::string> counted;
  for (const std::string& file : candidates) {
    FileTree edited = code;
    edited.at(file) += "int more;\n";
    if (digest_of_code(sources, edited) != digest_of_code(sources, code)) {
      counted.insert(file);
    }
  }
  return counted;
}

TEST(KernelDigests, AnOperationsCodeIsNoPartOfAnothers) {
  using ::testing::UnorderedElementsAre;
  const Strings files{
      "common/types.cuh",      "cub/scan.cuh",    "cub/segmented_sort.cuh",  "fixtures/segmented_sort.cuh",
      "fixtures/segments.cuh", "native/scan.cuh", "primtune/native/scan.cuh"};
  EXPECT_THAT(files_that_count("scan.i32.sum", files), UnorderedElementsAre("common/types.cuh", "cub/scan.cuh"));
  EXPECT_THAT(files_that_count("segsort.f32.i64", files),
              UnorderedElementsAre("common/types.cuh", "cub/segmented_sort.cuh", "fixtures/segmented_sort.cuh",
                                   "fixtures/segments.cuh"));
  EXPECT_THAT(files_that_count("native_scan.i32.sum", files),
              UnorderedElementsAre("common/types.cuh", "native/scan.cuh", "primtune/native/scan.cuh"));
}

TEST(KernelDigests, AnIteratorThatRunsOnTheStandInsFilesCountsThose) {
  EXPECT_NE(kernel_hash(parse_workload("sbk.i32.constant_i32.sum")), kernel_hash(parse_workload("sbk.i32.i32.sum")));
  EXPECT_EQ(Call::first_of(parse_workload("sbk.i32.constant_i32.sum")).jit_stem(), "scan_by_key_stand_in");
  EXPECT_EQ(Call::first_of(parse_workload("sbk.i32.i32.sum")).jit_stem(), "scan_by_key");
  EXPECT_EQ(kernel_hash(parse_workload("rbk.i32.constant_i32.sum")), kernel_hash(parse_workload("rbk.i32.i32.sum")));
}

TEST(KernelDigests, StandInsWithFilesOfTheirOwnAreNoPartOfThePlainRows) {
  const Strings files{"cub/segmented_reduce.cuh", "cub/segmented_stand_in.cuh", "common/stand_ins.cuh"};
  EXPECT_THAT(files_that_count("segreduce.f32.sum", files), ::testing::ElementsAre("cub/segmented_reduce.cuh"));
  const Call stand_in = panel_of(Call::first_of(parse_workload("native_segreduce.any32.any")), Effort::race).front();
  EXPECT_THAT(program_source("cub/passes.cu.in", stand_in), HasSubstr("cub/segmented_stand_in.cuh"));
}

// The README's figures rest on these. Other shipped rows may be stale, which `show` says.
TEST(KernelDigests, OfTheShippedResultsOfOperationsWithNativeKernelsAreCurrentOnCccl30) {
  std::set<std::string> current;
  std::set<std::string> stale;
  for (const auto& [provenance, decision] : read_decisions({source_path("db/results/sm_90.json")})) {
    const Workload workload = workload_of(provenance, decision);
    const std::string& prefix = workload.operation->prefix;
    if (provenance.library.series() == 300 && std::set<std::string>{"scan", "rle", "ntr", "rbk"}.contains(prefix)) {
      (provenance.kernel_hash == kernel_hash(workload) ? current : stale).insert(prefix);
    }
  }
  EXPECT_THAT(stale, ::testing::IsEmpty()) << "their device code has changed, so they must be confirmed again";
  EXPECT_EQ(current.size(), 4);
}

} // namespace
} // namespace primtune::testing
