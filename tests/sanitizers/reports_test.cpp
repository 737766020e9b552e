// A report from any process that a test starts fails that test. Exit statuses would not do: primtune survives a
// worker's death, and many tests expect one. So those processes write their reports to files.
#include "base/process.hpp"
#include "support/sandbox.hpp"

#include <gtest/gtest-spi.h>
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>

#include <cstdlib>

namespace primtune::testing {
namespace {

const fs::path& report_prefix() {
  static const TemporaryDirectory directory;
  static const fs::path prefix = directory.path() / "report";
  return prefix;
}

void expect_no_reports() {
  for (const fs::path& file : entries_of(report_prefix().parent_path())) {
    ADD_FAILURE() << "a sanitizer reported, in a process that this test started:\n" << read_file(file);
    fs::remove(file);
  }
}

class ReportCollector : public ::testing::EmptyTestEventListener {
  void OnTestProgramStart(const ::testing::UnitTest& /*tests*/) override {
    const std::string options = "print_stacktrace=1:log_path=" + report_prefix().string();
    for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS"}) {
      setenv(name, (environment_variable(name).value_or("") + ":" + options).c_str(), 1);
    }
  }

  void OnTestEnd(const ::testing::TestInfo& /*test*/) override { expect_no_reports(); }
};

const bool is_collecting = [] {
  ::testing::UnitTest::GetInstance()->listeners().Append(new ReportCollector);
  // A copy of this process does not read the environment again.
  return pthread_atfork(nullptr, nullptr, [] { __sanitizer_set_report_path(report_prefix().c_str()); }) == 0;
}();

TEST(Sanitizers, AReportFromAnotherProcessFailsTheTestWhateverItsStatus) {
  ASSERT_TRUE(is_collecting);
  const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("planted_bug");
  for (const auto& [mistake, report] :
       {std::pair{"heap", "heap-buffer-overflow"}, std::pair{"overflow", "signed integer overflow"},
        std::pair{"leak", "detected memory leaks"}}) {
    run_program({program, mistake});
    EXPECT_NONFATAL_FAILURE(expect_no_reports(), report);
  }
  EXPECT_EQ(run_program({program, "none"}).status, 0);
}

} // namespace
} // namespace primtune::testing
