// The installed package, the archives, and the CMake interface as a consumer's build meets them.
#include "codegen/manifest.hpp"
#include "consumers/consumer.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::UnorderedElementsAre;

// In the mangled name of every kernel that was compiled with a row.
constexpr const char* row_mark = "8primtune";

const Strings& shipped_files() {
  static const Strings files{"bin/primtune",
                             "bin/primtune-slurm",
                             "share/bash-completion/completions/primtune",
                             "share/cmake/primtune/primtune-config.cmake",
                             "share/cmake/primtune/primtune-config-version.cmake",
                             "share/cmake/primtune/tunings.cmake",
                             "share/doc/primtune/docs/examples/consumer/CMakeLists.txt",
                             "share/primtune/generated/cub/device/dispatch/dispatch_scan.cuh",
                             "share/primtune/generated/primtune/tuning_scan.cuh",
                             "share/primtune/results/sm_90.json",
                             "share/primtune/results/sm_90/scan.i32.sum.json"};
  return files;
}

MadeUpRow example_row(int threads) {
  return {"scan.f32.std_plus", "inclusive.offset32",
          fmt::format("{} 5 transpose cg warp_scans backoff 31 30 warp_transpose", threads)};
}

// Every path has a space in it.
class Package : public Sandbox {
protected:
  [[nodiscard]] fs::path prefix() const { return path("moved prefix"); }

  // Moved afterwards, so that nothing can rely on where it was put.
  void install() const {
    ASSERT_TRUE(exits(run({"cmake", "--install", build_path("."), "--prefix", path("first")}), 0));
    fs::rename(path("first"), prefix());
  }

  void write_project(const std::string& languages, const std::string& body) const {
    write_file(path("my app/CMakeLists.txt"),
               fmt::format("cmake_minimum_required(VERSION 3.22)\nproject(app {})\n{}\n", languages, body));
  }

  // The example's program as the target `app`, and then `body`. Its PTX shows its rows, and takes a third of the time.
  void write_cuda_project(const std::string& body) const {
    write_file(path("my app/app.cu"), read_file(source_path("docs/examples/consumer/running_total.cu")));
    write_project("CUDA", "add_library(app OBJECT app.cu)\n"
                          "set_target_properties(app PROPERTIES CUDA_PTX_COMPILATION ON)\n"
                          "target_compile_options(app PRIVATE --expt-relaxed-constexpr)\n" +
                              body);
  }

  [[nodiscard]] Ran configure(const Strings& options = {}, const fs::path& source = "my app") const {
    return run(Strings{"cmake", "-G", "Ninja", "-S", source, "-B", "my build", "-DCMAKE_CUDA_ARCHITECTURES=90-virtual",
                       "-DCMAKE_CUDA_FLAGS=" + join(quickly(), " "),
                       "-DCMAKE_CUDA_COMPILER=" + find_toolkit({}).nvcc.string(),
                       "-DCMAKE_PREFIX_PATH=" + prefix().string()} +
               options);
  }

  [[nodiscard]] Ran build() const { return run({"cmake", "--build", "my build"}); }

  [[nodiscard]] bool built_with(const std::string& symbol, const fs::path& file = "CMakeFiles/app.dir/app.ptx") const {
    return read_file(path("my build") / file).find(symbol) != std::string::npos;
  }

  // The lines that fetch primtune from a repository made of the source tree.
  [[nodiscard]] std::string fetch_lines() const {
    fs::create_directory(path("origin"));
    for (const char* part : {"CMakeLists.txt", "db", "docs", "generated", "kernels", "scripts", "tests", "tuner"}) {
      fs::copy(source_path(part), path("origin") / part, fs::copy_options::recursive);
    }
    EXPECT_TRUE(exits(run({"sh", "-ec",
                           "cd origin; git init -q -b main; git add .; "
                           "git -c user.name=t -c user.email=t@example.invalid commit -qm All"}),
                      0));
    return fmt::format("include(FetchContent)\n"
                       "FetchContent_Declare(primtune GIT_REPOSITORY \"file://{}\" GIT_TAG main)\n"
                       "FetchContent_MakeAvailable(primtune)\n",
                       path("origin").string());
  }
};

TEST_F(Package, TheInstalledProgramRunsElsewhereAndRemakesTheInstalledHeaders) {
  ASSERT_NO_FATAL_FAILURE(install());
  const fs::path program = prefix() / "bin/primtune";
  Strings check{program, "generate", "--check", "--prune", "--out", prefix() / "share/primtune/generated"};
  for (const auto& entry : fs::directory_iterator(prefix() / "share/primtune/results")) {
    if (entry.is_regular_file()) {
      check = check + Strings{"--results", entry.path()};
    }
  }
  EXPECT_TRUE(exits(run(check), 0));
  EXPECT_EQ(read_file(prefix() / "share/bash-completion/completions/primtune"), run({program, "completion"}).out);
}

TEST_F(Package, BothArchivesHoldTheProgramAndItsData) {
  ASSERT_TRUE(exits(run({"cpack", "--config", build_path("CPackConfig.cmake"), "-B", path()}), 0));
  const std::string deb = run({"sh", "-c", "dpkg-deb --contents primtune_*.deb"}).out;
  const std::string tar = run({"sh", "-c", "tar -tf primtune-*.tar.gz"}).out;
  for (const std::string& file : shipped_files()) {
    EXPECT_THAT(deb, HasSubstr("./usr/" + file + "\n"));
    EXPECT_THAT(tar, HasSubstr("/" + file + "\n"));
  }
  const std::string depends = run({"sh", "-c", "dpkg-deb --field primtune_*.deb Depends"}).out;
  EXPECT_THAT(depends, HasSubstr("libsqlite3"));
  EXPECT_THAT(depends, Not(HasSubstr("cuda")));
}

TEST_F(Package, TheExampleTakesAShippedRow) {
  ASSERT_NO_FATAL_FAILURE(install());
  ASSERT_TRUE(exits(configure({}, source_path("docs/examples/consumer")), 0));
  ASSERT_TRUE(exits(build(), 0));
  EXPECT_TRUE(built_with(row_mark, "running_total"));
}

// The native target has the headers from primtune::tunings.
TEST_F(Package, FetchedHeadersComeAheadOfACcclThatIsLinkedFirstAndGiveAShippedNativeRow) {
  write_cuda_project(fetch_lines() + "add_library(cccl INTERFACE)\n"
                                     "target_include_directories(cccl INTERFACE \"${CCCL}\")\n"
                                     "target_link_libraries(app PRIVATE cccl primtune::repeatable)");
  ASSERT_TRUE(exits(configure({"-DCCCL=" + build_path("cccl/3.0").string()}), 0));
  ASSERT_TRUE(exits(build(), 0));
  EXPECT_TRUE(built_with("8primtune6native9run_tiles"));
  EXPECT_THAT(run({"ninja", "-C", "my build", "-t", "commands"}).out, HasSubstr("-DPRIMTUNE_REPEATABLE"));
  EXPECT_THAT(run({"ninja", "-C", "my build", "-t", "deps"}).out,
              HasSubstr("cccl/3.0/cub/device/dispatch/dispatch_scan.cuh"));
}

TEST_F(Package, AnOwnRowWinsOverAShippedOneAndOneBuildFollowsAChange) {
  ASSERT_NO_FATAL_FAILURE(install());
  write_cuda_project("find_package(primtune 0.1 REQUIRED)\n"
                     "target_link_libraries(app PRIVATE primtune::tunings)\n"
                     "primtune_add_tunings(app RESULTS \"my rows.json\" others.json)");
  write_results(path("my app/others.json"), on_every_cccl({taken_rows().back()}));
  write_results(path("my app/my rows.json"), on_every_cccl({example_row(160)}));
  ASSERT_TRUE(exits(configure(), 0));
  ASSERT_TRUE(exits(build(), 0));
  EXPECT_TRUE(built_with(example_row(160).signature()));
  EXPECT_THAT(read_file(path("my build/primtune_tunings/app/primtune/tuning_scan.cuh")), HasSubstr("NVIDIA H200"));
  EXPECT_THAT(build().out, HasSubstr("no work to do"));

  write_results(path("my app/my rows.json"), on_every_cccl({example_row(96)}));
  ASSERT_TRUE(exits(build(), 0));
  EXPECT_TRUE(built_with(example_row(96).signature()));
  EXPECT_FALSE(built_with(example_row(160).signature()));

  write_file(path("my app/my rows.json"), "{");
  const Ran broken = build();
  EXPECT_NE(broken.status, 0);
  EXPECT_THAT(broken.out, HasSubstr("parse error"));
}

TEST_F(Package, OwnRowsJoinTheShippedOnesInEveryTargetThatLinksThose) {
  ASSERT_NO_FATAL_FAILURE(install());
  // Two shipped rows are enough, and quicker than all.
  const fs::path shipped = prefix() / "share/primtune/generated";
  const MadeUpRow only_shipped = taken_rows().front();
  const MadeUpRow only_own = taken_rows().back();
  write_results(path("shipped.json"), {made_up_results({only_shipped, example_row(96)})});
  ASSERT_TRUE(exits(primtune({"generate", "--prune", "--results", "shipped.json", "--out", shipped}), 0));
  Results own = made_up_results({only_own, example_row(160)});
  own.provenance.card = "Another GPU";
  write_results(path("my app/rows.json"), {own});
  write_file(path("my app/app.cpp"), "");

  const auto build_with_links = [&](const std::string& links) {
    write_project("CXX", "find_package(primtune REQUIRED)\n"
                         "add_library(passes_on app.cpp)\ntarget_link_libraries(passes_on PUBLIC primtune::native)\n"
                         "add_library(hides app.cpp)\ntarget_link_libraries(hides PRIVATE primtune::tunings)\n"
                         "add_library(app OBJECT app.cpp)\nprimtune_add_tunings(app RESULTS rows.json)\n"
                         "target_link_libraries(app PRIVATE " +
                             links + ")");
    EXPECT_TRUE(exits(configure(), 0));
    EXPECT_TRUE(exits(run({"cmake", "--build", "my build", "--target", "app_primtune_tunings"}), 0));
    Strings policies;
    for (const auto& [key, row] : read_manifest(path("my build/primtune_tunings/app")).choices) {
      policies.push_back(row.row_text());
    }
    return policies;
  };
  EXPECT_THAT(build_with_links("passes_on"),
              UnorderedElementsAre(only_shipped.policy(), only_own.policy(), example_row(160).policy()));
  EXPECT_THAT(build_with_links("hides"), UnorderedElementsAre(only_own.policy(), example_row(160).policy()));
}

TEST_F(Package, ABuildFollowsAChangeBehindAnIndexOfSummaries) {
  ASSERT_NO_FATAL_FAILURE(install());
  write_results(path("rows.json"), {made_up_results({example_row(160)})});
  write_file(path("my app/app.cpp"), "");
  ASSERT_TRUE(exits(primtune({"import", "rows.json"}), 0));
  ASSERT_TRUE(exits(primtune({"export", "--summaries", "-o", "my app/rows.json"}), 0));
  write_project("CXX", "find_package(primtune REQUIRED)\nadd_library(app app.cpp)\n"
                       "primtune_add_tunings(app RESULTS rows.json)");
  ASSERT_TRUE(exits(configure(), 0));
  ASSERT_TRUE(exits(build(), 0));

  ASSERT_TRUE(exits(run({"sed", "-i", "s/threads=160/threads=96/", "my app/rows/scan.f32.std_plus.json"}), 0));
  ASSERT_TRUE(exits(build(), 0));
  EXPECT_THAT(read_file(path("my build/primtune_tunings/app/primtune/tuning_scan.cuh")), HasSubstr("threads = 96;"));
}

TEST_F(Package, BadArgumentsAreNamedAtConfigureTime) {
  ASSERT_NO_FATAL_FAILURE(install());
  write_tree(path("my app"), {{"app.cpp", ""}, {"rows.json", ""}});
  const std::map<std::string, std::string> messages{
      {"app", "usage: primtune_add_tunings"},
      {"app rows.json", "usage: primtune_add_tunings"},
      {"app RESULTS", "usage: primtune_add_tunings"},
      {"ap RESULTS rows.json", "'ap' is not a target"},
      {"headers RESULTS rows.json", "'headers' compiles no sources"},
      {"app RESULTS absent.json", "no such results file"},
      {"app RESULTS rows.json)\nprimtune_add_tunings(app RESULTS rows.json", "'app' already has tunings"}};
  for (const auto& [arguments, message] : messages) {
    write_project("CXX", fmt::format("find_package(primtune REQUIRED)\nadd_library(app app.cpp)\n"
                                     "add_library(headers INTERFACE)\nprimtune_add_tunings({})",
                                     arguments));
    const Ran ran = configure();
    EXPECT_TRUE(exits(ran, 1)) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

TEST_F(Package, ASubprojectLeavesItsParentAlone) {
  write_project("NONE", "enable_testing()\n" + fetch_lines() + "message(NOTICE \"type=[${CMAKE_BUILD_TYPE}]\")");
  const Ran ran = configure();
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("type=[]"));
  EXPECT_THAT(read_file(path("my build/CMakeCache.txt")),
              Not(ContainsRegex("CXX_COMPILER|SQLite3|GTest|CPACK_GENERATOR")));
  EXPECT_THAT(build().out, HasSubstr("no work to do"));
  EXPECT_THAT(run({"ctest", "--test-dir", "my build", "-N"}).out, HasSubstr("Total Tests: 0"));
}

TEST_F(Package, ASubprojectBuildsTheProgramOnlyIfNoneIsNamed) {
  write_tree(path("my app"), {{"app.cpp", ""}});
  write_results(path("my app/rows.json"), on_every_cccl({example_row(160)}));
  write_project("CXX", fetch_lines() + "add_library(app app.cpp)\nprimtune_add_tunings(app RESULTS rows.json)");
  const Strings commands{"ninja", "-C", "my build", "-t", "commands", "app"};

  ASSERT_TRUE(exits(configure({"-DPRIMTUNE_EXECUTABLE=" + build_path("primtune").string()}), 0));
  ASSERT_THAT(run(commands).out, Not(HasSubstr("primtune_program")));
  ASSERT_TRUE(exits(build(), 0));
  EXPECT_THAT(read_file(path("my build/primtune_tunings/app/primtune/tuning_scan.cuh")), HasSubstr("160"));

  // Building it would take minutes, so only the plan is read.
  ASSERT_TRUE(exits(configure({"-DPRIMTUNE_EXECUTABLE=OFF"}), 0));
  EXPECT_THAT(run(commands).out, ContainsRegex("program\" && [^\n]* --build .*program/primtune\" generate"));
}

} // namespace
} // namespace primtune::testing
