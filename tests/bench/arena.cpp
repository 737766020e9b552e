#include "bench/arena.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "measure/gpu_access.hpp"

#include <algorithm>
#include <iostream>

namespace primtune::benchmarks {

void Arena::enter(const TimedPair& contest) {
  entrants_.push_back(contest.baseline);
  entrants_.push_back(contest.challenger);
}

void Arena::time(TimedPair& contest) {
  if (contest.was_tried()) {
    return;
  }
  if (built_.empty()) {
    build_all();
  }
  try {
    contest.samples = measure(contest);
    contest.comparison = compare(contest.samples);
  } catch (const Error& error) {
    if (error.status() == ExitStatus::interrupted) {
      throw;
    }
    contest.problem = error.what();
  }
}

void Arena::build_all() {
  Builder& builder = machine_.builder;
  const auto jobs = static_cast<std::size_t>(builder.jobs());
  const std::vector<Batch> batches = make_batches(entrants_, jobs);
  std::vector<Workload> workloads;
  for (const Entrant& entrant : entrants_) {
    if (std::ranges::count(workloads, entrant.workload.name, &Workload::name) == 0) {
      workloads.push_back(entrant.workload);
    }
  }
  std::cerr << fmt::format("building {} libraries with nvcc\n", batches.size());
  const Clock::time_point start = Clock::now();

  // The JIT modules that the jobs need come last, and fill the cores that finish early.
  std::vector<Build> libraries(batches.size());
  parallel_for(batches.size() + workloads.size(), jobs, [&](std::size_t i) {
    if (i < batches.size()) {
      libraries[i] = build_library(builder, batches[i]);
    } else {
      builder.stock(workloads[i - batches.size()]);
      builder.fixture(workloads[i - batches.size()]);
    }
  });
  for (std::size_t b = 0; b < batches.size(); ++b) {
    for (std::size_t i = 0; i < batches[b].size(); ++i) {
      built_[key_of(batches[b][i])] = {libraries[b], i};
    }
  }
  std::cerr << fmt::format("built in {:.0f} s\n", Seconds(Clock::now() - start).count());
}

Program Arena::program(const Entrant& entrant) {
  const auto& [library, call_index] = built_.at(key_of(entrant));
  if (!library.succeeded()) {
    throw failure("its library does not build: {}", first_lines(library.log, 6));
  }
  if (entrant.policy) {
    return library_program(library, call_index, entrant.workload, *entrant.policy);
  }
  Program stock =
      library_program(library, call_index, entrant.workload, machine_.builder.stock(entrant.workload).policy);
  stock.policy.clear();
  return stock;
}

Samples Arena::measure(const TimedPair& contest) {
  const Workload& workload = contest.challenger.workload;
  Job job = make_job(machine_.builder, workload, contest.challenger.form, Effort::confirm,
                     largest_size(workload, machine_.device));
  job.baseline = program(contest.baseline);
  job.challenger = program(contest.challenger);
  job.cells = contest.cells;
  Measurement measurement = machine_.gpu.measure(job);
  if (measurement.outcome != Outcome::measured) {
    throw failure("{}: {}", name_of(measurement.outcome), measurement.detail);
  }
  return std::move(measurement.samples);
}

} // namespace primtune::benchmarks
