#include "amd/rocm.hpp"

namespace primtune::testing {

void OnEachRocprim::SetUp() {
  builder_ = std::make_unique<Builder>(
      BuildSettings{{build_path("primtune"), "--compile-worker"}, chosen_library(), path("cache"), 1}, arch_);
}

std::optional<fs::path> OnEachRocprim::chosen_library() {
  return GetParam().empty() ? std::nullopt : std::optional<fs::path>(GetParam());
}

Strings OnEachRocprim::choosing(const Strings& words) {
  return GetParam().empty() ? words : words + Strings{"--rocprim", GetParam()};
}

MadeUpRow OnEachRocprim::row(const std::string& workload, const std::string& form) const {
  const std::string keyed =
      is_of_rocm_5() ? "192 7 3"
                     : fmt::format("192 7 direct warp_transpose reduce_then_scan{}", has_tiles() ? " 3" : "");
  return {workload, form, workload.starts_with("scan") ? "128 5 warp_transpose direct reduce_then_scan" : keyed,
          family()};
}

void OnEachRocprim::generate(const std::vector<MadeUpRow>& rows) const {
  write_results(path("results.json"), {made_up_results(rows, arch_, builder_->toolchain().library)});
  ASSERT_TRUE(exits(primtune({"generate", "--results", "results.json"}), 0));
}

Strings rocprim_directories() {
  const auto supplied = environment_variable("PRIMTUNE_TEST_ROCPRIM");
  return split(supplied ? ":" + *supplied : "", ':');
}

std::string rocprim_test_name(const ::testing::TestParamInfo<std::string>& directory) {
  return directory.param.empty() ? "installed" : fmt::format("supplied_{}", directory.index);
}

} // namespace primtune::testing
