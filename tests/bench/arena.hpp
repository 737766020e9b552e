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
struct TimedPair {
  Entrant baseline;
  Entrant challenger;
  std::vector<Cell> cells;

  Samples samples;
  Comparison comparison;
  std::string problem;

  [[nodiscard]] bool is_timed() const { return !samples.empty(); }
  [[nodiscard]] bool was_tried() const { return is_timed() || !problem.empty(); }
};

// Times contests in the measuring worker. It builds all their sides when the first is timed, so that the builds can
// share libraries and cores, and benchmarks that a filter leaves out cost nothing.
class Arena {
public:
  explicit Arena(Machine machine) : machine_(std::move(machine)) {}

  void enter(const TimedPair& contest);

  // Does nothing to a contest that was tried. A fault becomes the contest's problem, and spares the others.
  void time(TimedPair& contest);

private:
  struct Built {
    Build library;
    std::size_t call_index = 0;
  };

  void build_all();
  Program program(const Entrant& entrant);
  Samples measure(const TimedPair& contest);

  Machine machine_;
  std::vector<Entrant> entrants_;
  std::map<std::string, Built> built_; // by Entrant::key()
};

} // namespace primtune::benchmarks
