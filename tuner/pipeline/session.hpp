#pragma once

#include "db/store.hpp"
#include "gpu/bench.hpp"
#include "pipeline/builder.hpp"
#include "pipeline/progress.hpp"
#include "search/comparison.hpp"

namespace primtune {

enum class SearchKind { adaptive, grid, none };

struct SearchSettings {
  SearchKind kind = SearchKind::adaptive;
  std::uint64_t seed = 0;
  double max_regression = default_max_regression;
  std::optional<Seconds> budget;
  Clock::time_point started = Clock::now(); // when the budget began to run
};

// A workload with its space as the user has narrowed it.
struct Task {
  Workload workload;
  Space space;
};

// Each of `narrowings` is AXIS=VALUES, and applies to the workloads that have the axis.
std::vector<Task> make_tasks(const std::vector<Workload>& workloads, const Strings& narrowings);

// Adds the native counterpart of each that has one, with its whole space.
void add_native_tasks(std::vector<Task>& tasks);

// Those for the architecture and family of `here`.
std::vector<Sourced<Decision>> decisions_for(const Provenance& here, std::vector<Sourced<Decision>> decisions);

// What the workloads of one run share.
struct Session {
  Builder& builder;
  Bench& bench;
  Store& store;
  Progress& progress;
  DeviceInfo device;
  Provenance provenance; // without a kernel hash
  SearchSettings search;
  std::vector<Sourced<Decision>> earlier_decisions; // for this architecture, oldest first
  std::mutex racing; // the full-size inputs of many workloads do not fit on a GPU together

  // That of the records which this run makes for the workload.
  [[nodiscard]] Provenance provenance_of(const Workload& workload) const;
};

} // namespace primtune
