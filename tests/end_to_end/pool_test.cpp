#include "compile/pool.hpp"
#include "support/sandbox.hpp"

#include <thread>

namespace primtune::testing {
namespace {

using Pool = Sandbox;

TEST_F(Pool, ServesTheDriversBuildsFirstAndThenModulesByTheirTurns) {
  CompilerPool pool(
      {in_sandbox(on_fakes({"--compile-worker"}, R"({"compile_log": "order"})")), 1, path("cache"), "fake"});
  const auto build = [&](CompileRequest::Product product, const std::string& source, std::size_t turn) {
    EXPECT_TRUE(pool.compile({.product = product, .source = source, .turn = turn}).succeeded());
  };
  const auto wait_until = [](const auto& condition) {
    while (!condition()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  };
  {
    const std::jthread first(build, CompileRequest::Product::library, "first", 0);
    wait_until([&] { return fs::exists(path("order")); });
    const std::jthread later(build, CompileRequest::Product::module, "later", 1);
    wait_until([&] { return pool.queue_length() == 1; });
    const std::jthread second(build, CompileRequest::Product::library, "second", 0);
    wait_until([&] { return pool.queue_length() == 2; });
    const std::jthread earlier(build, CompileRequest::Product::module, "earlier", 0);
    wait_until([&] { return pool.queue_length() == 3; });
    write_file(path("go"), "");
  }
  EXPECT_EQ(read_file(path("order")), "first\nsecond\nearlier\nlater\n");
}

} // namespace
} // namespace primtune::testing
