#include "amd/rocm.hpp"
#include "model/workload_names.hpp"
#include "platforms/rocm/code_object.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

class Commands : public OnEachRocprim {
protected:
  [[nodiscard]] nlohmann::json json_from(const Strings& words) const {
    const Ran ran = primtune(choosing(words + Strings{"--json"}));
    EXPECT_TRUE(exits(ran, 0));
    return nlohmann::json::parse(ran.out);
  }

  [[nodiscard]] Ran hipcc(const Strings& flags, const std::string& program = "selection.hip") const {
    write_tree(path("own"), builder_->toolchain().sources);
    Strings command{"env", "HIP_PLATFORM=amd", "hipcc", "--offload-arch=gfx90a", "-std=c++17", "-Igenerated"};
    for (const std::string& root : builder_->toolchain().driver_roots) {
      command.push_back("-I" + root);
    }
    return run(
        command + flags +
        Strings{"-Iown", "-iquoteown/rocprim", "-c", "-o", "out.o", source_path("tests/amd/programs/" + program)});
  }
};

TEST_P(Commands, CompileReportsResourcesAndPrunesABlockAboveTheBound) {
  const nlohmann::json variants = json_from(
      split("compile --arch gfx90a --only scan.i32.sum --set threads=64,512 --set items=8 --set load=transpose --set "
            "store=transpose --set scan=using_warp_scan",
            ' '))["variants"];
  ASSERT_EQ(variants.size(), 3);
  EXPECT_EQ(variants[1]["policy"], "threads=64 items=8 load=transpose store=transpose scan=using_warp_scan");
  EXPECT_GT(variants[1]["registers"], 8);
  EXPECT_NEAR(variants[1]["shared_bytes"].get<double>(), 64 * 8 * 4, 128);
  EXPECT_EQ(variants[2]["status"], "pruned");
  EXPECT_THAT(variants[2]["detail"], HasSubstr("256"));
}

TEST_P(Commands, TuneEndsInARowThatVerifyReadsBackFromTheCodeObject) {
  const Strings others = is_of_rocm_5()
                             ? Strings{"--set", "carry_items=2"}
                             : split("--set load=direct --set value_load=direct --set scan=using_warp_scan", ' ') +
                                   (has_tiles() ? Strings{"--set", "tiles=1"} : Strings{});
  const Ran tuned = fake(choosing(split("--only rle.i32.i32 --set threads=192 --set items=3,19", ' ') + others),
                         R"({"arch": 2314, "real_compilers": true})");
  ASSERT_TRUE(exits(tuned, 0));
  EXPECT_THAT(tuned.out, HasSubstr("gfx90a, rocPRIM"));
  EXPECT_THAT(tuned.out, HasSubstr("192x19"));
  EXPECT_THAT(read_file(path("generated/primtune/rocprim/tuning_run_length_encode.hpp")),
              HasSubstr("struct gfx90a_tuning<i32, i32> {\n  static constexpr int threads = 192;"));
  EXPECT_EQ(json_from({"verify", "--no-gpu"})["rows"].at(0)["workgroup"], 192);

  ASSERT_TRUE(exits(primtune({"export", "-o", "all.json"}), 0));
  EXPECT_TRUE(exits(primtune({"import", "--db", "other.db", "all.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--db", "other.db", "--check"}), 0));
}

TEST_P(Commands, VerifyJudgesTheUsersFlagsAsTheyAre) {
  generate({row("scan.i32.sum", "inclusive")});
  const auto verify = [&](const std::string& flags) {
    return primtune(choosing({"verify"}) + split("-- " + flags, ' '));
  };
  const Ran sound = verify("--offload-arch=gfx90a -std=c++17");
  EXPECT_TRUE(exits(sound, 0));
  EXPECT_THAT(sound.err, Not(HasSubstr("NVIDIA")));
  for (const auto& [flags, cause] :
       {std::pair("--offload-arch=gfx1030 -std=c++17", "the build is for gfx1030, and the rows are for gfx90a"),
        std::pair("--offload-arch=gfx90a -std=c++14", "add -std=c++17")}) {
    const Ran ran = verify(flags);
    EXPECT_TRUE(exits(ran, 1));
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
}

TEST_P(Commands, ARowReachesOnlyCallsLikeTheMeasuredOne) {
  MadeUpRow exclusive = row("scan.i16.max", "exclusive");
  exclusive.values.replace(0, 3, "64");
  const std::vector rows{row("scan.i32.sum", "inclusive"), exclusive, row("rbk.i32.f32.sum")};
  generate(rows);
  for (const bool has_rows : {true, false}) {
    // Only names are read, so nothing needs optimising.
    ASSERT_TRUE(exits(hipcc({"-O0", has_rows ? "-DWITH_ROWS" : "-DWITHOUT_ROWS"}), 0));
    const std::string object = read_file(path("out.o"));
    for (const MadeUpRow& each : rows) {
      const Workload workload = parse_workload(each.workload, family());
      const Policy policy = workload.library().space(workload).parse(each.policy());
      const std::string kernel =
          workload.library().program(policy, RuntimeAxes::compiled_in, {}).launches.back().kernel;
      EXPECT_EQ(find_kernel(read_code_objects(object), gfx90a, kernel) != nullptr, has_rows) << each.workload;
      EXPECT_EQ(occurrences(object, each.signature(gfx90a)) > 0, has_rows) << each.workload;
    }
  }
}

TEST_P(Commands, AnotherVersionOfRocprimKeepsStockAndSaysSoOnce) {
  const LibraryVersion other = is_of_rocm_5() ? LibraryVersion{3, 3, 0} : LibraryVersion{2, 10, 9};
  MadeUpRow scan = row("scan.i32.sum", "inclusive");
  scan.family = family_of(&rocm_platform(), other.series());
  write_results(path("results.json"), {made_up_results({scan}, gfx90a, other)});
  ASSERT_TRUE(exits(primtune({"generate", "--results", "results.json"}), 0));
  EXPECT_EQ(occurrences(hipcc({"-fsyntax-only"}).err, "warning: primtune: rows were not confirmed"), 1);
  EXPECT_THAT(primtune(choosing({"verify", "--no-gpu"})).err, HasSubstr("--confirm-only --rocprim DIR"));
}

INSTANTIATE_TEST_SUITE_P(Rocprim, Commands, ::testing::ValuesIn(rocprim_directories()), rocprim_test_name);

// Only ROCm 6.4 and 7.2 run these. They come with hipCUB and rocThrust.
class LaterRocm : public Commands {};

TEST_P(LaterRocm, CallsThroughHipcubAndRocthrustTakeRows) {
  std::vector rows{row("scan.i32.sum", "inclusive"), row("scan.i64.sum", "exclusive"), row("scan.f32.sum", "inclusive"),
                   row("rbk.i32.f32.sum"), row("rle.i16.i32")};
  // A row's symbol holds only its policy, so no two may have the same.
  const Strings threads{"64", "128", "192", "256", "320"};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].values.replace(0, 3, threads[i]);
  }
  generate(rows);
  ASSERT_TRUE(exits(hipcc({"-O0", "--cuda-host-only"}, "real_libraries.hip"), 0));
  const std::string object = read_file(path("out.o"));
  for (const MadeUpRow& each : rows) {
    EXPECT_GT(occurrences(object, each.signature(gfx90a)), 0) << each.workload;
  }
  // The ABI tag, which keeps hipCUB's functions apart from those of an untuned translation unit.
  EXPECT_GT(occurrences(object, "10DeviceScanB"), 0);
}

// It would accumulate in an int, unlike the kernel that was measured.
TEST_P(LaterRocm, AScanThatWidensKeepsStock) {
  const MadeUpRow narrow = row("scan.i8.sum", "inclusive");
  generate({narrow});
  ASSERT_TRUE(exits(hipcc({"-O0", "--cuda-host-only", "-DNARROW"}, "real_libraries.hip"), 0));
  const bool widens = builder_->series() >= 400;
  EXPECT_EQ(occurrences(read_file(path("out.o")), narrow.signature(gfx90a)) == 0, widens);
}

TEST_P(LaterRocm, Gfx950NeedsARocprimThatKnowsIt) {
  const Ran ran = primtune(split("compile --arch gfx950 --only rbk.f16.bf16.max --limit 1", ' '));
  const bool knows_it = builder_->series() >= 400;
  EXPECT_TRUE(exits(ran, knows_it ? 0 : 3));
  EXPECT_THAT(knows_it ? ran.out : ran.err, HasSubstr(knows_it ? "compiled" : "is older than gfx950"));
}

TEST_P(LaterRocm, ATileMayBeAsLargeAsStocks) {
  const nlohmann::json variants = json_from(
      split("compile --arch gfx942 --only rle.i64.i32 --set threads=512 --set items=15,16 --set load=transpose "
            "--set value_load=direct --set scan=reduce_then_scan",
            ' '))["variants"];
  ASSERT_EQ(variants.size(), 3);
  EXPECT_EQ(variants[0]["status"], "compiled");
  EXPECT_EQ(variants[1]["status"], "compiled");
  EXPECT_GE(variants[1]["shared_bytes"], 512 * 15 * 8);
  EXPECT_THAT(variants[2]["detail"], HasSubstr("over the limit of 61440"));
}

TEST_P(LaterRocm, ACheckoutNeedsNoVersionHeader) {
  fs::create_directories(path("checkout/rocprim/include"));
  fs::copy("/usr/include/rocprim", path("checkout/rocprim/include/rocprim"), fs::copy_options::recursive);
  ASSERT_TRUE(fs::remove(path("checkout/rocprim/include/rocprim/rocprim_version.hpp")));
  write_file(path("checkout/CMakeLists.txt"),
             fmt::format("set(VERSION_STRING \"{}\")\n", builder_->toolchain().library.name()));
  EXPECT_TRUE(exits(primtune(split("compile --arch gfx90a --only scan.i32.sum --limit 1 --rocprim checkout", ' ')), 0));
  generate({row("scan.i32.sum", "inclusive")});
  EXPECT_TRUE(exits(primtune({"verify", "--no-gpu", "--rocprim", "checkout"}), 0));
}

INSTANTIATE_TEST_SUITE_P(Rocprim, LaterRocm, ::testing::Values(""), rocprim_test_name);

} // namespace
} // namespace primtune::testing
