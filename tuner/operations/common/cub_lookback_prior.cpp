// What to expect of a look-back policy. The tendencies of shapes are a robust regression on H100 screenings of the
// standard suite, and the other figures are rounded from the same trials. A search corrects them as it measures.
#include "operations/common/cub_lookback.hpp"

#include <bit>
#include <cmath>

namespace primtune {
namespace {

// Of an sm_90 multiprocessor. Half a block stands for one that would spill.
double resident_blocks(int threads, int words, int shared_bytes) {
  const int warps = threads / 32;
  const int registers = std::min(255, (16 + (9 * words / 10) + 7) / 8 * 8);
  return std::max<double>(0.5,
                          std::min({32, 64 / warps, 512 / registers * 4 / warps, 228 * 1024 / (shared_bytes + 1100)}));
}

double quadratic(const std::array<double, 2>& factors, double x) { return (factors[0] * x) + (factors[1] * x * x); }

int octave(int nanoseconds) { return static_cast<int>(std::bit_width(static_cast<unsigned>(nanoseconds) / 32)); }

} // namespace

CubLookback::Tendencies CubLookback::tendencies() const {
  return {.tile = {0.061, -0.034},
          .words = {0.076, -0.068},
          .few_blocks = -0.24,
          .uneven_warps = -0.033,
          .no_exchange = 0.052,
          .narrow = 0.044,
          .stride = {-0.19, -0.125},
          .streaming = 0.007,
          .best_l2_ns = 768,
          .longest_delay_ns = 511};
}

CubLookback::Tendencies CubLookback::with_best_l2_ns(int nanoseconds) const {
  Tendencies usual = CubLookback::tendencies();
  usual.best_l2_ns = nanoseconds;
  return usual;
}

double CubLookback::prior(const Workload& workload, const Policy& policy) const {
  const Tendencies adds = tendencies();
  const double modified = policy[modifier] == streaming ? adds.streaming : -0.012;
  return std::exp(shape_effect(adds, footprint(workload, policy), policy) + delay_effect(adds, policy) +
                  (policy[modifier] == 0 ? 0 : modified) - (policy[scan] == warp_scans ? 0 : 0.02));
}

double CubLookback::shape_effect(const Tendencies& adds, const Footprint& needs, const Policy& policy) {
  const int words = policy[items] * needs.register_words;
  const int shared_bytes = policy[threads] * policy[items] * needs.shared_bytes;
  const double blocks = resident_blocks(policy[threads], words, shared_bytes);
  double effect = quadratic(adds.tile, std::log(policy[threads] * words / 10000.0)) +
                  quadratic(adds.words, std::log(words / 75.0)) +
                  (adds.resident * std::log(blocks * policy[threads] * words / 49152)) + (adds.few_blocks / blocks);
  effect += policy[threads] % 128 == 0 ? 0 : adds.uneven_warps;
  effect -= policy[threads] % 64 == 0 ? 0 : 0.012;
  effect -= shared_bytes + 64 > max_shared_bytes ? 1 : 0; // the tile alone fits, but hardly what goes with it

  if (policy[load] == direct || policy[load] == vectorize) {
    const bool is_vector = policy[load] == vectorize && policy[items] % 4 == 0;
    effect += adds.no_exchange + (needs.loaded_bytes <= 2 ? adds.narrow : 0) + (is_vector ? adds.vector : 0);
    effect += needs.loaded_bytes >= 8 ? adds.wide : 0;
    effect += adds.stride.at(is_vector ? 1 : 0) * std::max(0.0, std::log(policy[items] * needs.loaded_bytes / 40.0));
    // For other counts a vectorised load is little more than a direct one again.
    effect -= policy[load] == vectorize && !is_vector ? 0.03 : 0;
  } else if (policy[load] != warp_transpose) {
    effect -= policy[load] == transpose ? 0.02 : 0.06;
  }
  // These counts have bank conflicts in shared memory.
  return effect - (policy[items] % 8 == 0 ? 0.01 : 0) - (policy[items] % 16 == 0 ? 0.05 : 0);
}

// A sleep's length depends on little but the highest bit of its time.
double CubLookback::delay_effect(const Tendencies& adds, const Policy& policy) {
  const int octaves_over = octave(policy[l2_ns]) - octave(adds.best_l2_ns);
  double effect = octaves_over < 0 ? 0.013 * std::max(octaves_over, -3) : -0.015 * octaves_over * octaves_over;
  effect -= policy[delay_ns] > adds.longest_delay_ns ? 0.15 : 0;
  if (policy[delay] > fixed_delay) {
    // These sleep for the L2 latency even on a small grid, where a microsecond is a regression.
    return effect - 0.05 - (policy[l2_ns] > 512 ? 0.04 : 0);
  }
  // A block that exchanges its items has more to lose from the traffic of polling without a pause.
  const bool pauses = policy[delay_ns] >= 128;
  const bool gains_by_pause = exchanges_whole_tile(policy[load]) || adds.longest_delay_ns > 1024;
  // A time without a kind of delay to take it is one step short of a policy, and must not tie with that.
  effect -= pauses && policy[delay] == no_delay ? 0.001 : 0;
  return effect - (pauses == gains_by_pause ? 0 : 0.012);
}

} // namespace primtune
