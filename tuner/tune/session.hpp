#pragma once

#include "base/progress.hpp"
#include "compile/builder.hpp"
#include "db/store.hpp"
#include "measure/bench.hpp"
#include "search/comparison.hpp"
#include "select/row_key.hpp"

#include <atomic>

namespace primtune {

enum class SearchKind { adaptive, grid, none };

struct SearchSettings {
  SearchKind kind = SearchKind::adaptive;
  std::uint64_t seed = 0;
  double max_regression = default_max_regression;
  std::optional<Seconds> budget;
  Clock::time_point started = Clock::now(); // when the budget began to run
};

// Those for the architecture and family of `here`.
Decisions decisions_for(const Provenance& here, Decisions decisions);

// What the workloads of one run share.
struct Session {
  Builder& builder;
  Bench& bench;
  Store& store;
  Progress& progress;
  DeviceInfo device;
  Provenance provenance; // without a kernel hash
  SearchSettings search;
  Decisions earlier_decisions; // for this architecture, oldest first
  WaitingLine racing;          // the full-size inputs of many workloads do not fit on a GPU together
  std::atomic<int> timings_spared = 0;

  // As make_job(), and with its turn on the GPU.
  [[nodiscard]] Job job_for(const Call& call, Effort effort) const;
  // That of the records which this run makes for the workload.
  [[nodiscard]] Provenance provenance_of(const Workload& workload) const;
  [[nodiscard]] RowKey key_of(const Call& call) const { return RowKey::of(provenance.arch, builder.series(), call); }
  // Only the first has a JIT build. Without the driver, whatever was decided for the others stands.
  [[nodiscard]] std::vector<Call> confirmable_calls(const Workload& workload) const;
  // This card's newest decision for the same call in the default build, if that is a row.
  [[nodiscard]] const Decision* plain_row(const Call& call) const;
  // The score that a row must pass: for size classes that of the plain row, which they would hide, and else 0.
  [[nodiscard]] double score_to_beat(const Call& call) const;
};

} // namespace primtune
