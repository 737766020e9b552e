// What the steps of `primtune optimize` share.
#pragma once

#include "db/store.hpp"
#include "record/profile.hpp"
#include "select/choices.hpp"
#include "select/staleness.hpp"

namespace primtune {

// With fewer, the statistics have no standard error.
inline constexpr int least_confirming_runs = 4;

struct OptimizeSettings {
  std::string build; // for the shell
  Strings command;
  fs::path headers;
  DeviceInfo gpu;
  std::optional<ToolsAtHand> tools;
  Choices shipped_rows;  // which suggest candidates
  std::size_t limit = 0; // of candidates for each call
  int runs = 0;          // of each side, in confirmation
  int time_limit = 0;    // in seconds
  double max_regression = 0;
  std::function<void(const std::string&)> note;
};

// A call that takes enough of the program's time to be worth a row of its own.
struct HotCall {
  Call call;
  Provenance provenance;
  double share = 0;
  std::string stock_kernel;
  std::map<int, Cell> sizes; // at which it is tried, by their ranges. A call with segments counts those.
  bool fills_a_gpu = false;
  int stock_tile = 0; // 0 unless a smaller one would make its sums less repeatable
  bool takes_policies = false;
  bool has_other_rows = false;
  bool borrows_storage = false; // whose size the program got elsewhere

  [[nodiscard]] const Workload& workload() const { return call.workload; }
  [[nodiscard]] OwnCall own() const { return workload().custom->own_call.value_or(OwnCall{}); }
  [[nodiscard]] RowKey key() const { return RowKey::of(provenance.arch, provenance.library.series(), call); }
  [[nodiscard]] std::string name() const { return fmt::format("{} ({})", workload().name(), own().title); }
};

// The numbers by which a program knows a call, as a row holds them.
inline std::string name_text(std::uint64_t name) { return fmt::format("{:08x}", name); }
inline std::string key_text(std::uint64_t key) { return fmt::format("{:016x}", key); }

// A cell's weight is the microseconds that stock takes at that size in one run of the program.
inline int weight_of_time(double nanoseconds) {
  return static_cast<int>(std::clamp(nanoseconds / 1000 + 0.5, 1.0, 2e9));
}

} // namespace primtune
