#include "bench/timer.hpp"

#include "base/parallel.hpp"
#include "measure/gpu_access.hpp"

#include <iostream>

namespace primtune::benchmarks {

void Timer::enter(const PairTiming& timing) {
  sides_.push_back(timing.baseline);
  sides_.push_back(timing.challenger);
}

void Timer::time(PairTiming& timing) {
  if (timing.was_tried()) {
    return;
  }
  if (built_.empty()) {
    build_all();
  }
  try {
    timing.samples = measure(timing);
    timing.comparison = compare(timing.samples);
  } catch (const Error& error) {
    if (error.status() == ExitStatus::interrupted) {
      throw;
    }
    timing.problem = error.what();
  }
}

void Timer::build_all() {
  Builder& builder = machine_.builder;
  const auto jobs = static_cast<std::size_t>(builder.jobs());
  const std::vector<Batch> batches = make_batches(sides_, jobs);
  std::vector<Workload> workloads;
  for (const Choice& side : sides_) {
    if (std::ranges::count(workloads, side.call.workload.name(), &Workload::name) == 0) {
      workloads.push_back(side.call.workload);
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

Program Timer::program(const Choice& side) {
  const auto& [library, call_index] = built_.at(key_of(side));
  if (!library.succeeded()) {
    throw failure("its library does not build: {}", first_lines(library.log, 6));
  }
  if (!side.row.empty()) {
    return library_program(library, call_index, side.call, side.row);
  }
  Program stock =
      library_program(library, call_index, side.call, Row::of(machine_.builder.stock(side.call.workload).candidate));
  stock.policy.clear();
  return stock;
}

Samples Timer::measure(const PairTiming& timing) {
  Job job = make_job(machine_.builder, timing.challenger.call, Effort::confirm, machine_.device);
  job.baseline = program(timing.baseline);
  job.challenger = program(timing.challenger);
  job.cells = timing.cells;
  Measurement measurement = machine_.gpu.measure(job);
  if (measurement.outcome != Outcome::measured) {
    throw failure("{}: {}", name_of(measurement.outcome), measurement.detail);
  }
  return std::move(measurement.samples);
}

} // namespace primtune::benchmarks
