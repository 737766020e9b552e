// One request to the measuring worker, and its answer.
#pragma once

#include "kernels/common/arguments.hpp"
#include "model/arch.hpp"
#include "model/cell.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace primtune {

// Elements as they lie in memory, from some offset in a file.
struct DataFile {
  std::string path; // empty for none
  std::uint64_t offset = 0;
  std::uint64_t items = 0;
};

// How large a call is.
struct Counts {
  std::uint64_t items = 0;
  std::uint64_t segments = 0;
};

struct BufferLayout {
  // Offsets are an input too. A total is the one result of a whole input.
  enum class Role { input, item_output, run_output, run_count, offsets, segment_output, total };

  std::string name;
  Role role = Role::input;
  int element_bytes = 0;
  bool is_folded = false; // it holds the operator's operands or results
  // Where a user's type or operator is involved, or an element has padding. Otherwise it must have exactly the
  // reference's bytes.
  std::vector<Member> members;
  DataFile file; // that is timed in place of made-up input

  [[nodiscard]] bool is_input() const { return role == Role::input || role == Role::offsets; }
  [[nodiscard]] bool is_single() const { return role == Role::run_count || role == Role::total; }

  // The most that it may hold.
  [[nodiscard]] std::uint64_t elements(Counts counts) const {
    if (role == Role::offsets || role == Role::segment_output) {
      return counts.segments + (role == Role::offsets ? 1 : 0);
    }
    return is_single() ? 1 : counts.items;
  }
};

struct Layout {
  std::vector<BufferLayout> buffers; // the inputs first
  CellKind cells = CellKind::sizes;
  bool may_run_in_place = false;     // the last buffer may be the one before it
  std::uint64_t untuned_items = 0;   // up to this many, the library may launch a kernel that takes no row
  bool watches_stocks_waves = false; // as well as the challenger's
  // Where a user's type or operator is folded.
  double tolerance = 0;
  std::vector<unsigned char> initial_value;

  // The place of the first such buffer.
  [[nodiscard]] std::optional<std::size_t> find(BufferLayout::Role role) const {
    const auto found = std::ranges::find(buffers, role, &BufferLayout::role);
    return found == buffers.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - buffers.begin()));
  }

  [[nodiscard]] std::uint64_t bytes_per_item(bool of_inputs) const {
    std::uint64_t bytes = 0;
    for (const BufferLayout& buffer : buffers) {
      if (!buffer.is_single() && buffer.is_input() == of_inputs) {
        bytes += static_cast<std::uint64_t>(buffer.element_bytes);
      }
    }
    return bytes;
  }
};

struct Launch {
  std::string kernel; // a glob, if only the binary can tell its name
  int threads = 0;
  int tiles_per_block = 1;
  int min_blocks = 0;
  int most_waves = 0; // if not 0, the grid is at most this many times the blocks that the GPU holds at once
};

// The item counts from `from` on, and the tile that they run in: 0 where that is stock's.
struct SizeRange {
  std::uint64_t from = 0;
  int tile = 0;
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
  int primitive = 0; // its place in the registry
  std::vector<int> values;
  int library_series = 0;
  std::vector<SizeRange> classes; // if it has size classes; `tile` is then the first that is known
};

// Check the challenger, then time it against the baseline in each cell.
struct Job {
  std::string workload;
  Layout layout;
  int form = 0;
  std::string harness; // paths of modules
  std::string fixture;
  Program baseline;
  Program challenger;
  std::uint64_t check_items = 0;
  std::vector<Cell> cells;
  std::uint64_t input_items = 0; // if longer than any cell, so that another job's inputs serve
  Recipe recipe = Recipe::units; // the worker chooses it
  // These two stay in the main process.
  bool watches_other_sizes = true;
  std::string custom_digest;
};

enum class Outcome { measured, pruned, compile_error, wrong_output, crash, timeout };

// Times in nanoseconds. The two sides' samples at one index were taken one right after the other.
struct CellSamples {
  Cell cell;
  std::uint64_t bytes = 0; // that the call must read and write
  std::vector<std::int64_t> baseline;
  std::vector<std::int64_t> challenger;

  bool operator==(const CellSamples&) const = default;
};

using Samples = std::vector<CellSamples>;

struct Measurement {
  Outcome outcome = Outcome::measured;
  std::string detail;
  Samples samples;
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
