#include "jit/pool.hpp"
#include "support/sandbox.hpp"

#include <thread>

namespace primtune::testing {
namespace {

using Pool = Sandbox;

TEST_F(Pool, ServesTheDriversBuildsAheadOfModulesThatCameEarlier) {
  using namespace std::chrono_literals;
  CompilerPool pool({on_fakes({"--compile-worker"}, R"({"library_ms": 1000})"), 1, path("cache"), "fake"});
  const auto build_library = [&](const std::string& source) {
    pool.compile({.product = CompileRequest::Product::library, .source = source, .headers = {{"row.cuh", ""}}});
  };
  const Clock::time_point started = Clock::now();
  const std::jthread first(build_library, "first");
  const std::jthread second([&] {
    std::this_thread::sleep_for(600ms);
    build_library("second");
  });
  std::this_thread::sleep_for(300ms);
  // A module takes no time of its own, and each library a second.
  EXPECT_TRUE(pool.compile({.source = "module"}).succeeded());
  EXPECT_GE(Clock::now() - started, 2s);
}

} // namespace
} // namespace primtune::testing
