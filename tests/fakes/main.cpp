// primtune around the fakes. It is built for the tests only, so a made-up measurement cannot reach a user's database.
#include "base/out_of_memory.hpp"
#include "base/process.hpp"
#include "cli/program.hpp"
#include "fakes.hpp"
#include "model/json.hpp"
#include "support/made_up_implementations.hpp"

#include <nlohmann/json.hpp>

namespace primtune::fakes {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, arch, card, free_bytes, noise, best_items, best_gain, native_start_ns,
                                   native_speed, hurts_small_inputs, drift, slow_in_nvcc, slow_tile_count, library_ms,
                                   real_compilers, log, compile_log, idle_processes, busy_looks, wrong_output,
                                   kernel_fault, worker_crash, hang, out_of_memory, compile_error, compiler_crash,
                                   library_error, wrong_form, wrong_stock, wrong_stock_in, landscape, file_system,
                                   kill_at_header, worker_terminated, compiler_killed, compiler_out_of_memory,
                                   too_large, compiler_hang, error_log, strikes, spreads, gpus, last_gpu, gpus_to_meet,
                                   job_ms, more_implementations, is_lopsided, slow_cells, slow_below, slow_above_tile,
                                   odd_form, machine_code)

Settings read_settings(const std::string& further_changes) {
  nlohmann::json settings = Settings{};
  auto changes = nlohmann::json::parse(environment_variable("PRIMTUNE_FAKE").value_or("{}"));
  changes.update(nlohmann::json::parse(further_changes));
  for (const auto& change : changes.items()) {
    settings.at(change.key()) = change.value();
  }
  return settings.get<Settings>();
}

bool strikes(const Settings& settings, const std::string& piece, const std::string& text) {
  if (!triggers(piece, text) && (piece.empty() || !settings.spreads || !fs::exists("strike-0"))) {
    return false;
  }
  for (int strike = 0; strike < std::abs(settings.strikes); ++strike) {
    if (fs::create_directory("strike-" + std::to_string(strike))) {
      return true;
    }
  }
  return settings.strikes < 0;
}

} // namespace primtune::fakes

int main(int count, char** words) {
  std::optional<primtune::testing::MadeUpImplementations> more;
  if (primtune::fakes::read_settings().more_implementations) {
    more.emplace();
  }
  return primtune::run_primtune({words + 1, words + count},
                                {primtune::fakes::make_compiler,
                                 [](auto /*platform*/, int ordinal) { return primtune::fakes::make_bench(ordinal); }});
}
