#pragma once

#include "base/text.hpp"

#include <benchmark/benchmark.h>

#include <functional>

namespace primtune::benchmarks {

// Benchmarks that are registered when it is made, and that have something to say together once they have run.
class Suite {
public:
  Suite() = default;
  Suite(const Suite&) = delete;
  Suite& operator=(const Suite&) = delete;
  virtual ~Suite() = default;

  // Empty if none of them ran.
  [[nodiscard]] virtual std::string summary() const = 0;

  // A line for each thing that could not be built, gave wrong output or crashed.
  [[nodiscard]] virtual Strings problems() const = 0;
};

benchmark::internal::Benchmark* add_benchmark(const std::string& name, std::function<void(benchmark::State&)> body);

// One whose body reports samples that the worker took, one in each iteration.
void add_gpu_benchmark(const std::string& name, int samples, std::function<void(benchmark::State&)> body);

} // namespace primtune::benchmarks
