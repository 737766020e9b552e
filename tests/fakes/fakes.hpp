// A made-up compiler and GPU. The environment variable PRIMTUNE_FAKE sets them up, as a JSON object.
#pragma once

#include "gpu/bench.hpp"
#include "jit/compiler.hpp"

#include <string>

namespace primtune::fakes {

struct Settings {
  int arch = 90; // 0 for no GPU; from 0x100 up it is AMD's
  std::string card = "Made-up GPU";
  std::uint64_t free_bytes = std::uint64_t{80} << 30U;
  double noise = 0.002;
  double drift = 0; // how far the clock swings, slowly, over the run
  int best_items = 19;
  double best_gain = 0.2; // over a policy that is far from the best; 0 makes all policies alike
  bool hurts_small_inputs = false;
  std::string slow_in_nvcc;          // a piece of the policies whose nvcc build loses most of its gain
  std::uint64_t slow_tile_count = 0; // every challenger is slow on exactly this many tiles
  int library_ms = 0;                // that nvcc takes over a finalist, though stock's build is instant
  bool real_compilers = false;
  std::string log; // a file that gets a line for each job
  int idle_processes = 0;
  int busy_looks = 0; // how many looks, from the first on, find another process at work

  // Each is a piece of a policy's text, or of a source's, that triggers the fault.
  std::string wrong_output;
  std::string kernel_fault;
  std::string worker_crash;
  std::string hang;
  std::string out_of_memory;
  std::string compile_error;
  std::string compiler_crash;
  std::string library_error; // a piece of the headers that nvcc is given
  int wrong_form = -1;       // every challenger is wrong in this form
  bool wrong_stock = false;
  std::string wrong_stock_in; // a piece of "WORKLOAD FORM-INDEX"

  [[nodiscard]] Arch architecture() const { return {arch, arch < 0x100 ? Vendor::nvidia : Vendor::amd}; }
};

Settings read_settings();

inline bool triggers(const std::string& piece, const std::string& text) {
  return !piece.empty() && text.find(piece) != std::string::npos;
}

std::unique_ptr<Compiler> make_compiler();
std::unique_ptr<Bench> make_bench();

} // namespace primtune::fakes
