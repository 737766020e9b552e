#include "bench/suite.hpp"

#include "base/stop.hpp"

namespace primtune::benchmarks {

// The analyser takes registration for a leak, and reports it in the library's header, out of a suppression's reach.
#ifndef PRIMTUNE_LINT
benchmark::internal::Benchmark* add_benchmark(const std::string& name, std::function<void(benchmark::State&)> body) {
  return benchmark::RegisterBenchmark(name.c_str(), [body = std::move(body)](benchmark::State& state) {
    throw_if_stopping();
    body(state);
  });
}
#endif

void add_gpu_benchmark(const std::string& name, int samples, std::function<void(benchmark::State&)> body) {
  // A repetition would report the same samples again, and so a spread of zero.
  add_benchmark(name, std::move(body))
      ->UseManualTime()
      ->Iterations(samples)
      ->Repetitions(1)
      ->Unit(benchmark::kMicrosecond);
}

} // namespace primtune::benchmarks
