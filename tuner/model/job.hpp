// One request to the measuring worker, and its answer.
#pragma once

#include "model/arch.hpp"
#include "model/inputs/cell.hpp"
#include "model/layout.hpp"

namespace primtune {

class Implementation;
struct Operation;

struct Launch {
  std::string kernel; // a glob, if only the binary can tell its name
  int threads = 0;
  int most_waves = 0; // if not 0, the grid is at most this many times the blocks that the GPU holds at once
};

// A size class, and the tile that it runs in: 0 where that is stock's.
struct SizeRange {
  std::uint64_t from = 0;
  int tile = 0;
  bool repeats = false; // as its implementation promises
};

// Something the worker can run: the kernels of a JIT module, or one call in a consumer library.
struct Program {
  std::string path;
  std::string policy; // for messages; empty for stock
  int tile = 0;
  std::vector<Launch> launches; // none for a library
  std::vector<int> runtime_values;
  int call_index = 0;
  // What a JIT module's launches are planned from.
  const Implementation* implementation = nullptr;
  std::vector<int> values;
  int library_series = 0;
  // Those of a library's row. `tile` is then the first that is known.
  std::vector<SizeRange> classes;
  std::size_t classes_by = 0;
  // The numbers in each item that the call folds, if their sums can be made to round.
  std::vector<Member> rounding;
  bool is_only_repeated = false; // it has no reference and no cells

  // In a panel: its place, and the condition of its cells. The first has the others, which stay in the main process.
  int place_in_panel = 0;
  std::string condition;
  std::vector<Program> rest_of_panel;
};

// Check the challenger, then time it against the baseline in each cell.
struct Job {
  std::string workload;
  const Operation* operation = nullptr;
  Layout layout;
  int form = 0;
  std::string harness; // paths of modules
  std::string fixture;
  Program baseline;
  Program challenger;
  std::uint64_t check_items = 0;
  std::vector<Cell> cells;
  std::uint64_t input_items = 0;   // if longer than any cell, so that another job's inputs serve
  bool may_reuse_baseline = false; // its times in an earlier job, in the cells where it is far slower
  bool lists_launches = false;     // and times nothing
  Recipe recipe = Recipe::units;   // the worker chooses it
  // These stay in the main process.
  std::size_t turn = 0; // of the jobs that wait for a GPU, one with the lowest goes first
  bool watches_other_sizes = true;
  std::string custom_digest;
};

enum class Outcome { measured, pruned, compile_error, wrong_output, crash, timeout };

// What a comparison makes of a cell's samples.
struct CellSummary {
  double baseline_ns = 0;
  double speedup = 1;
  double standard_error = 0; // of log(speedup)

  bool operator==(const CellSummary&) const = default;
};

// Times in nanoseconds. The two sides' samples at one index were taken one right after the other, except
// where a search reuses a slow baseline's.
struct CellSamples {
  Cell cell;
  std::uint64_t bytes = 0; // that the call must read and write
  std::vector<std::int64_t> baseline;
  std::vector<std::int64_t> challenger;
  std::optional<CellSummary> summary; // in place of those two, in results that were shipped

  bool operator==(const CellSamples&) const = default;
};

using Samples = std::vector<CellSamples>;

struct Measurement {
  Outcome outcome = Outcome::measured;
  std::string detail;
  Samples samples;
  std::string launches; // a digest of both sides' machine code and grids, if that was asked for and can be told
};

struct DeviceInfo {
  std::string card;
  std::string uuid;
  std::string driver;
  Arch arch;
  std::uint64_t free_bytes = 0;
  std::uint64_t copy_rate = 0; // bytes read plus written per second in a device-to-device copy
  int multiprocessors = 0;
  int ordinal = 0; // its number among the GPUs that the platform lets this process see
  int visible_gpus = 1;
};

} // namespace primtune
