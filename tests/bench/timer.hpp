#pragma once

#include "bench/libraries.hpp"
#include "measure/bench.hpp"
#include "search/comparison.hpp"

namespace primtune::benchmarks {

// A GPU, and the compilers for it.
struct Machine {
  Builder& builder;
  Bench& gpu;
  DeviceInfo device;

  [[nodiscard]] int series() const { return builder.series(); }
};

// Two sides of one form of a workload, and what came of timing them.
struct PairTiming {
  Choice baseline;
  Choice challenger;
  std::vector<Cell> cells;

  Samples samples;
  Comparison comparison;
  std::string problem;

  [[nodiscard]] bool is_timed() const { return !samples.empty(); }
  [[nodiscard]] bool was_tried() const { return is_timed() || !problem.empty(); }
};

// Takes timings in the measuring worker. It builds all their sides when the first is asked for, so that the builds can
// share libraries and cores, and benchmarks that a filter leaves out cost nothing.
class Timer {
public:
  explicit Timer(Machine machine) : machine_(std::move(machine)) {}

  void enter(const PairTiming& timing);

  // Does nothing to a timing that was tried. A fault becomes the timing's problem, and spares the others.
  void time(PairTiming& timing);

private:
  struct Built {
    Build library;
    std::size_t call_index = 0;
  };

  void build_all();
  Program program(const Choice& side);
  Samples measure(const PairTiming& timing);

  Machine machine_;
  std::vector<Choice> sides_;
  std::map<std::string, Built> built_; // by key_of()
};

} // namespace primtune::benchmarks
