#include "consumers/consumer.hpp"

#include "platforms/cuda/toolkit.hpp"

namespace primtune::testing {

const std::vector<MadeUpRow>& taken_rows() {
  static const std::vector<MadeUpRow> rows{
      {"scan.i32.sum", "inclusive.offset32", "64 3 direct default raking none 0 10 direct"},
      {"scan.i32.sum", "exclusive.offset64", "96 4 vectorize ca raking_memoize fixed 21 20 transpose"},
      {"scan.f32.std_plus", "inclusive.offset32", "160 5 transpose cg warp_scans backoff 31 30 warp_transpose"},
      {"scan.i16.max", "inclusive.offset32",
       "224 2 warp_transpose cs warp_scans backoff_jitter 41 40 warp_transpose_timesliced"},
      {"rbk.i32.i32.sum", "offset32", "288 3 warp_transpose_timesliced ldg raking backoff_jitter_window 51 50"},
      {"rle.i32.i64", "offset32", "352 2 direct ca warp_scans backon_jitter_window 61 60"},
      {"ntr.i32.i32", "offset32", "416 3 direct cg warp_scans backon_jitter 71 70 true"},
      {"ntr.u8.i32", "offset32", "480 2 direct cs warp_scans backon 81 80 false"}};
  return rows;
}

std::vector<MadeUpRow> four_rows() { return {taken_rows()[0], taken_rows()[4], taken_rows()[5], taken_rows()[6]}; }

std::vector<MadeUpRow> rows_with_classes() {
  return {made_up_classes("scan.i32.sum", "exclusive.offset32", 1000, true),
          made_up_classes("rle.i32.i64", "offset32", 1100, false),
          made_up_classes("ntr.i32.i32", "offset32", 1200, true),
          made_up_classes("rbk.i32.i32.sum", "offset32", 1300, true),
          made_up_classes("rbk.i32.i32.sum", "offset64", 1300, true)};
}

const Strings& cccl_versions() {
  static const Strings versions{"2.8", "3.0", "3.1", "3.2", "3.3", "3.4", "3.5"};
  return versions;
}

Strings quickly() { return {"--Ofast-compile=max"}; }

Strings quickly_with(const fs::path& cccl) { return quickly() + Strings{"-I", cccl}; }

Strings on_logging_runtime() { return {"-cudart=none", source_path("tests/consumers/programs/logging_runtime.cpp")}; }

std::map<std::string, LoggedCall> Consumer::logged_calls(const std::string& arch) const {
  const Ran ran = run({"env", "ARCHITECTURE=" + arch, "./out"});
  EXPECT_TRUE(exits(ran, 0));
  std::map<std::string, LoggedCall> calls;
  std::string name;
  for (const std::string& line : split(ran.out, '\n')) {
    const Strings words = split(line, ' ');
    EXPECT_NE(line, "failed") << name;
    if (line.starts_with("call ")) {
      name = line.substr(line.find(' ') + 1);
    } else if (line.starts_with("size ")) {
      calls[name].reported_bytes = std::stol(words.at(1));
    } else if (line.starts_with("launch ")) {
      calls[name].launches.push_back({words.at(1), words.at(2), words.at(3)});
    }
  }
  return calls;
}

void Consumer::generate(const std::vector<Results>& results) const {
  write_results(path("results.json"), results);
  ASSERT_TRUE(exits(primtune({"generate", "--results", "results.json", "--prune"}), 0));
}

Ran Consumer::nvcc(const std::string& program, const Strings& flags, const std::string& output) const {
  return run(Strings{find_toolkit({}).nvcc, "--expt-relaxed-constexpr", "-Werror=all-warnings",
                     "-Xcompiler=-Wall,-Wextra,-Werror", source_path("tests/consumers/programs") / program, "-o",
                     output} +
             flags);
}

std::string Consumer::compiled(const std::string& program, const Strings& flags, const std::string& output) const {
  EXPECT_TRUE(exits(nvcc(program, flags, output), 0));
  return read_file(path(output));
}

void Consumer::compile_tuned_and_stock(const fs::path& headers, const Strings& flags) const {
  // Unoptimised, so that the two objects' calls go through whichever copy of a function the linker keeps.
  const Strings shared = flags + Strings{"-O0", "-c"};
  ASSERT_TRUE(exits(nvcc("workloads.cu", shared + Strings{"-DENTRY=run_tuned", "-I", headers}, "tuned.o"), 0));
  ASSERT_TRUE(exits(nvcc("workloads.cu", shared + Strings{"-DENTRY=run_stock"}, "stock.o"), 0));
}

void OnEachCccl::SetUp() {
  ASSERT_TRUE(fs::exists(cccl())) << cccl() << " is missing; scripts/install-cccl-versions supplies it";
}

std::string version_test_name(const ::testing::TestParamInfo<std::string>& version) {
  std::string name = version.param;
  std::ranges::replace(name, '.', '_');
  return name;
}

} // namespace primtune::testing
