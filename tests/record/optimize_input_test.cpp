// What `primtune optimize` makes of builds, programs and results that it cannot use. None needs nvcc.
#include "record/scripts.hpp"
#include "record/with_made_up_cupti.hpp"

namespace primtune::testing {
namespace {

class OptimizeInput : public WithMadeUpCupti {
protected:
  // On the made-up program, whose kernels are CUB's by name only.
  [[nodiscard]] Ran optimize_script(const std::string& build, const json& script, const Strings& variables = {}) const {
    write_file(path("script"), steps(step("start"), script).dump());
    return run(command({"optimize", "--build", build, "--", build_path("tests/made_up_program"), "script"}, variables));
  }
};

TEST_F(OptimizeInput, AFailedBuildShowsItsOutputAndLeavesTheHeaders) {
  const Ran fresh = optimize_script("echo 'no such target'; exit 7", scan(5000, 9000));
  EXPECT_TRUE(exits(fresh, 1));
  EXPECT_THAT(fresh.err, HasSubstr("the build exited with status 7"));
  EXPECT_THAT(fresh.err, HasSubstr("no such target"));
  EXPECT_FALSE(fs::exists(path("generated")));

  generate({made_up_results(four_rows())});
  const FileTree before = tree("generated");
  EXPECT_TRUE(exits(optimize_script("cp -r generated seen; false", scan(5000, 9000)), 1));
  EXPECT_THAT(read_file(path("seen/primtune/architectures.cuh")), HasSubstr("#define PRIMTUNE_TRIAL"));
  EXPECT_EQ(tree("generated"), before);

  EXPECT_TRUE(exits(optimize_script("kill -INT $PPID; exec sleep 60", scan(5000, 9000)), 130));
  EXPECT_EQ(tree("generated"), before);

  // What a killed run leaves is replaced by the next write.
  ASSERT_TRUE(exits(primtune({"generate", "--results", "results.json", "--out", "seen"}), 0));
  EXPECT_EQ(tree("seen"), before);
}

TEST_F(OptimizeInput, AFailedProgramGetsItsArgumentsAsTheyAre) {
  const Ran ran = run(command({"optimize", "--build", "true", "--", "sh", "-c", "echo \"$0\"; exit 5", "$HOME [a,b]"}));
  EXPECT_TRUE(exits(ran, 1));
  EXPECT_EQ(ran.out, "$HOME [a,b]\n");
  EXPECT_THAT(ran.err, HasSubstr("sh exited with status 5"));
  EXPECT_FALSE(fs::exists(path("generated")));
}

TEST_F(OptimizeInput, ABuildWithoutTheHeadersIsToldTheFlag) {
  const Ran ran = optimize_script("true", scan(5000, 9000));
  EXPECT_TRUE(exits(ran, 2));
  EXPECT_THAT(ran.err, HasSubstr("did not include the headers, or did not recompile. Add -I "));
  EXPECT_THAT(ran.err, HasSubstr("/generated"));
}

TEST_F(OptimizeInput, AProgramWithNoHotCallGainsNothing) {
  const Ran ran = optimize_script("true", steps(scan(5000, 9000), another_kernel(9'000'000)));
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("takes 1% of the GPU time.\nThe program gains nothing.\n"));
}

TEST_F(OptimizeInput, WhatTheProgramSendsIsChecked) {
  write_file(path("script"), steps(step("start"), scan(5000, 9000)).dump());
  write_file(path("input"), "a line\n");
  write_file(path("send.pl"), R"(use IO::Socket::UNIX; print scalar <STDIN>;
chdir($ENV{PRIMTUNE_TRIAL_DIRECTORY} // exec $ARGV[0], 'script');
my $line = IO::Socket::UNIX->new(Peer => 'socket'); print $line $ARGV[1]; $line->shutdown(1); <$line>;)");
  const json offer{{"stamp", "old"},
                   {"compiler", "c"},
                   {"library_version", 300001},
                   {"architectures", "900"},
                   {"has_opt_in", false},
                   {"stem", "scan"},
                   {"widths", {4, 0}},
                   {"key", 1},
                   {"name", 1},
                   {"rounds", false},
                   {"takes_policies", true},
                   {"has_other_rows", false},
                   {"borrows_storage", false},
                   {"file", ""},
                   {"kernels", {{"k", 1}}},
                   {"items", 5000}};
  json with_a_new_line = offer;
  with_a_new_line["compiler"] = "c\n#error";
  for (const auto& [message, complaint] : {std::pair<std::string, std::string>("[", "would not have"),
                                           {json{{"offer", 3}}.dump(), "would not have"},
                                           {json{{"offer", with_a_new_line}}.dump(), "would not have"},
                                           {json{{"offer", offer}}.dump(), "the headers of an earlier build"}}) {
    const Ran ran = run(Strings{"sh", "-c", "exec \"$@\" <input", "sh"} +
                        command({"optimize", "--build", "true", "--", "perl", "send.pl",
                                 build_path("tests/made_up_program"), message}));
    EXPECT_TRUE(exits(ran, 2)) << message;
    EXPECT_THAT(ran.err, HasSubstr(complaint));
    EXPECT_EQ(occurrences(ran.out, "a line\n"), 2);
  }
}

TEST_F(OptimizeInput, WhatIsMissingIsNamed) {
  const Ran attached = optimize_script("touch built", scan(5000, 9000), {"CUDA_INJECTION64_PATH=other.so"});
  EXPECT_TRUE(exits(attached, 3));
  EXPECT_THAT(attached.err, HasSubstr("another profiler"));
  EXPECT_FALSE(fs::exists(path("built")));
  const Ran without_cupti = optimize_script("true", scan(5000, 9000), {"LD_LIBRARY_PATH="});
  EXPECT_TRUE(exits(without_cupti, 3));
  EXPECT_THAT(without_cupti.err, HasSubstr("CUPTI"));
  for (const auto& [words, complaint] : {std::pair(Strings{"--build", "make"}, "name the program"),
                                         {{"--", "./app"}, "give --build"},
                                         {{"--build", "make", "./app"}, "go after --"},
                                         {{"--build", "make", "--runs", "2", "--", "./app"}, "--runs 2 is too few"}}) {
    const Ran ran = primtune(Strings{"optimize"} + words);
    EXPECT_TRUE(exits(ran, 2));
    EXPECT_THAT(ran.err, HasSubstr(complaint));
  }
}

TEST_F(OptimizeInput, AnImportedOwnRowIsChecked) {
  Results results = made_up_results({four_rows().front()});
  Decision& decision = results.decisions.front();
  decision.form = "any";
  const auto import = [&](const std::string& workload, const std::string& key, const std::string& title) {
    decision.workload = workload;
    const json call{{"key", key}, {"title", title}, {"kernel", "0123456789abcdef"}};
    decision.definition = key.empty() ? "" : json{{"call", call}, {"digest", "0"}, {"types", json::array()}}.dump();
    write_results(path("own.json"), {results});
    return primtune({"import", "own.json"});
  };
  EXPECT_TRUE(exits(import("scan.any32.any@0000abcd", "", ""), 2));
  EXPECT_TRUE(exits(import("scan.i32.sum@0000abcd", "0123456789abcdef", "a"), 2));
  EXPECT_TRUE(exits(import("scan.any32.any@0>; evil", "0123456789abcdef", "a"), 2));
  EXPECT_TRUE(exits(import("scan.any32.any@0000abcd", "0>; int evil; //", "a"), 2));
  EXPECT_TRUE(exits(import("scan.any32.any@0000abcd", "0123456789abcdef", "a\nb"), 2));
  ASSERT_TRUE(exits(import("scan.any32.any@0000abcd", "0123456789abcdef", "<script>"), 0));
  EXPECT_THAT(primtune({"report"}).out, ::testing::AllOf(HasSubstr("&lt;script&gt;"), Not(HasSubstr("<script>"))));
}

} // namespace
} // namespace primtune::testing
