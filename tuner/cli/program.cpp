#include "cli/program.hpp"

#include "base/files/files.hpp"
#include "base/out_of_memory.hpp"
#include "base/stop.hpp"
#include "cli/parse.hpp"
#include "measure/bench_process.hpp"

#include <cerrno>
#include <iostream>

namespace primtune {
namespace {

ExitStatus dispatch(const Strings& words, const Hardware& hardware) {
  exit_when_memory_runs_out(!words.empty() && (words.front() == compile_worker || words.front() == measure_worker));
  if (words == Strings{std::string(compile_worker)}) {
    serve_compiles(*hardware.make_compiler());
    return ExitStatus::done;
  }
  if (!words.empty() && words.front() == measure_worker) {
    const int ordinal = words.size() > 1 ? std::stoi(words[1]) : 0;
    const Platform* platform = words.size() > 2 ? parse_arch(words[2]).platform : nullptr;
    serve_measurements([&] { return hardware.make_bench(platform, ordinal); });
    return ExitStatus::done;
  }
  const Invocation invocation = parse_command_line(words);
  stop_on_signals();
  const ExitStatus status =
      invocation.command != nullptr ? invocation.command->run(invocation.arguments) : ExitStatus::done;
  if (!std::cout.flush()) {
    throw is_lack_of_space(errno) ? write_error("write to", "standard output", errno)
                                  : failure("cannot write to standard output: {}", last_system_error());
  }
  return status;
}

} // namespace

Hardware real_hardware() {
  return {make_real_compiler,
          [](const Platform* platform, int ordinal) { return make_device_bench(platform, ordinal); }};
}

int run_primtune(const Strings& words, const Hardware& hardware) {
  try {
    return static_cast<int>(dispatch(words, hardware));
  } catch (const std::exception& thrown) {
    const Error error = as_error(thrown);
    std::cerr << "primtune: " << error.what() << '\n';
    return static_cast<int>(error.status());
  }
}

} // namespace primtune
