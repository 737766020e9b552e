// What to expect of a native kernel, rounded from H100 screenings of the standard suite. A search corrects it as it
// measures.
#include "operations/common/native.hpp"

#include "kernels/include/primtune/native/cache_room.hpp"

#include <cmath>

namespace primtune {
namespace {

// How far off `value` is, as a squared logarithm.
double misfit(double value, double best) { return std::pow(std::log(value / best), 2); }

} // namespace

// A class's blocks are padded to spare the L1 cache. That may leave few threads, and a gather still loses a little
// unless the cache gets the next larger division too.
double NativeLookback::loss_to_gathers(const Workload& workload, const Policy& policy) const {
  if (!workload.is_class()) {
    return 0;
  }
  constexpr int usual_registers = 48;
  constexpr int warp_totals = 128;
  const int padded = native::padded_for_the_cache(policy[threads], shared_bytes(workload, policy) + warp_totals);
  const int resident =
      std::min(native::resident_blocks(policy[threads], padded), 65536 / (usual_registers * policy[threads]));
  return (0.1 * misfit(std::min(resident * policy[threads], 1024), 1024)) +
         (resident * (padded + native::reserved_for_a_block) > 164 * 1024 ? 0.01 : 0);
}

double NativeLookback::prior(const Workload& workload, const Policy& policy) const {
  const auto item_bytes = static_cast<double>(staged_bytes(workload));
  const bool takes_steps = traits_(workload).takes_steps;
  double effect = -0.12 * misfit(item_bytes * tile_of(policy), 36000);
  // Iterators are evaluated by the threads, so a class needs more of those.
  const double best_for_arrays = takes_steps ? 105 : 135;
  effect -= 0.04 * misfit(policy[threads], workload.is_class() ? 300 : best_for_arrays);
  effect -= takes_steps ? 0.04 * misfit(policy[items], 28) : 0;
  effect -= loss_to_gathers(workload, policy);
  // Where memory is the limit, polling takes from it. Narrow keys are bound by the work on them.
  const bool gains_by_pause = !takes_steps || item_bytes > 2;
  effect -= std::abs(policy[first_pause_ns] - (gains_by_pause ? 1500 : 300)) / 100000.0;
  effect -= policy[entry_bytes] == (gains_by_pause ? 128 : 32) ? 0 : 0.004;
  return std::exp(effect - (policy[pause_ns] == 200 ? 0 : 0.002));
}

double NativeLookback::prior_when_small(const Workload& workload, const Policy& policy) const {
  const double bytes = static_cast<double>(staged_bytes(workload)) * tile_of(policy);
  double effect = (-0.02 * misfit(bytes, 16000)) - (0.02 * misfit(tile_of(policy), 5000));
  effect -= 0.03 * misfit(policy[threads], traits_(workload).takes_steps ? 320 : 220);
  effect -= loss_to_gathers(workload, policy) / 2;
  effect -= (0.02 * std::log(policy[steps])) + (policy[first_pause_ns] / 20000.0) + (policy[pause_ns] / 40000.0);
  return std::exp(effect - (policy[entry_bytes] == 32 ? 0 : 0.001));
}

// On narrow items, the tiles that screen best on large inputs lose on a gather, and those for small inputs hold too few
// bytes. These lie between them.
std::vector<Policy> NativeLookback::specialists(const Workload& workload) const {
  constexpr int short_span = 16;
  std::vector<Policy> between;
  for (const int bytes_of_a_thread : {32, 48, 64}) {
    if (const int own = bytes_of_a_thread / staged_bytes(workload); workload.is_class() && own > short_span) {
      const int its_steps = traits_(workload).takes_steps && own > 2 * short_span ? own / short_span : 1;
      between.push_back({256, own / its_steps, its_steps, 32, 0, 50});
    }
  }
  return between;
}

} // namespace primtune
