// A made-up compiler and GPU. The environment variable PRIMTUNE_FAKE sets them up, as a JSON object.
#pragma once

#include "measure/bench.hpp"
#include "platforms/cuda/platform.hpp"
#include "platforms/rocm/platform.hpp"

namespace primtune::fakes {

struct Settings {
  int arch = 90; // 0 for no GPU; from 0x100 up it is AMD's
  std::string card = "Made-up GPU";
  std::uint64_t free_bytes = std::uint64_t{80} << 30U;
  double noise = 0.002;
  double drift = 0; // how far the clock swings, slowly, over the run
  int best_items = 19;
  double best_gain = 0.2;            // over a policy that is far from the best; 0 makes all policies alike
  double native_start_ns = 5000;     // against stock's 8000
  double native_speed = 2;           // on large inputs, with an endless tile
  bool more_implementations = false; // those of support/made_up_implementations.hpp
  bool hurts_small_inputs = false;
  bool is_lopsided = false; // every cell is timed for two rounds, as one is where a side is far slower
  std::string slow_cells;   // how the names end of the cells in which all but stock is far slower
  std::uint64_t slow_below = std::uint64_t{1} << 31U; // the items from which those cells are as any other
  int slow_above_tile = 0;                            // a native kernel with no larger a tile is not slow in them
  int odd_form = -1;                 // policies gain in it only near 7 items, and are far slower near `best_items`
  std::string slow_in_nvcc;          // a piece of the policies whose nvcc build loses most of its gain
  std::uint64_t slow_tile_count = 0; // every challenger is slow on exactly this many tiles
  int library_ms = 0;                // that nvcc takes over a finalist, though stock's build is instant
  bool real_compilers = false;
  std::string machine_code; // what every call launches; empty for a GPU that cannot tell
  std::string log;          // a file that gets a line for each job
  std::string compile_log;  // one that gets each source as its build starts. Builds then wait for a file named go.
  int idle_processes = 0;
  int busy_looks = 0;           // how many looks, from the first on, find another process at work
  std::string landscape;        // a file of tests/landscapes, whose recorded scores take the place of the made-up ones
  std::int64_t file_system = 0; // the type that statfs() gives for every path
  int kill_at_header = 0;       // SIGKILL comes just before this many files of generated/ have been replaced

  // With several GPUs, CUDA_VISIBLE_DEVICES or HIP_VISIBLE_DEVICES chooses among them. A GPU's UUID is its number.
  int gpus = 1;
  std::string last_gpu = "{}"; // the settings in which the last one differs, as JSON
  int gpus_to_meet = 0;        // no job ends until this many GPUs have each begun one
  int job_ms = 0;

  // Each is a piece of a policy's text, or of a source's, that triggers the fault. Stock's text is "stock
  // JIT|nvcc FORM-INDEX", and then " as baseline" while a challenger is timed against it. A challenger's
  // ends in " against the row" while it is timed against another policy.
  std::string wrong_output;
  std::string kernel_fault;
  std::string worker_crash;
  std::string worker_terminated;
  std::string hang;
  std::string out_of_memory;
  std::string compile_error;
  std::string compiler_crash;
  std::string compiler_killed;
  std::string compiler_out_of_memory;
  std::string too_large;     // for shared memory, which only its build shows
  std::string compiler_hang; // in a program that the compiler has started
  std::string library_error; // a piece of the headers that nvcc is given
  int wrong_form = -1;       // every challenger is wrong in this form
  bool wrong_stock = false;
  std::string wrong_stock_in; // a piece of "WORKLOAD FORM-INDEX"

  std::string error_log = "error: made up"; // of a compile error
  // A fault's strikes are counted across processes and runs, in the working directory.
  int strikes = -1;     // how often it strikes before it passes; -1 for always
  bool spreads = false; // once it has struck, it strikes everything

  [[nodiscard]] Arch architecture() const { return {arch, arch < 0x100 ? &cuda_platform() : &rocm_platform()}; }
};

Settings read_settings(const std::string& further_changes = "{}");

inline bool triggers(const std::string& piece, const std::string& text) {
  return !piece.empty() && text.find(piece) != std::string::npos;
}

// Whether the fault that `piece` triggers strikes this time.
bool strikes(const Settings& settings, const std::string& piece, const std::string& text);

std::unique_ptr<Compiler> make_compiler();
std::unique_ptr<Bench> make_bench(int ordinal);

} // namespace primtune::fakes
