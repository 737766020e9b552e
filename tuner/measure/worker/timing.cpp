#include "measure/worker/timing.hpp"

#include "measure/worker/timed_pair.hpp"
#include "model/operation.hpp"

#include <span>
#include <utility>

namespace primtune {
namespace {

constexpr std::size_t max_clock_readings = 64;
// Reading the clocks back waits for the GPU, which would otherwise flush while the host queues the next sample.
constexpr std::int64_t rounds_per_clock_check = 8;

// Evicts the last-level cache, and reads the clock each time.
class Flusher {
public:
  Flusher(Workspace& workspace, const Job& job)
      : device_(workspace.device()), harness_(workspace.module(job.harness)), limits_(device_.limits()),
        lines_(workspace.block("flush", limits_.cache_bytes)),
        clocks_(workspace.block("clocks", max_clock_readings * sizeof(float))) {}

  void flush() {
    const FlushCall call{lines_.memory.get(), limits_.cache_bytes,
                         reinterpret_cast<float*>(clocks_.memory.get()) + readings_++};
    harness_->launch_with("primtune_flush", {static_cast<std::uint64_t>(limits_.multiprocessors) * 4, 256}, call);
  }

  std::vector<float> take_readings() {
    std::vector<float> megahertz(std::exchange(readings_, 0));
    device_.download(megahertz.data(), clocks_.memory.get(), megahertz.size() * sizeof(float));
    return megahertz;
  }

private:
  Device& device_;
  std::shared_ptr<Module> harness_;
  Device::Limits limits_;
  Workspace::Block lines_;
  Workspace::Block clocks_;
  std::size_t readings_ = 0;
};

// Holds the stream while it exists, so that what is queued meanwhile runs back to back.
// A short call takes one of two times, most of a microsecond apart, in a pattern that repeats over a few launches. A
// random number of launches and blocks keeps that pattern from falling in step with one side.
class Hold : NotCopied {
public:
  Hold(Device& device, Module& harness, std::mt19937& random) : flag_(device.flag()) {
    constexpr unsigned long long limit_ns = 2'000'000'000;
    *flag_.host = 0;
    for (auto launches = 1 + (random() % 3); launches > 0; --launches) {
      harness.launch_with("primtune_hold", {1 + (random() % 16), 1}, HoldCall{flag_.device, limit_ns});
    }
  }
  ~Hold() { *flag_.host = 1; }

private:
  Device::Flag flag_;
};

using Round = std::array<std::int64_t, 2>; // nanoseconds, by side
constexpr std::size_t readings_per_round = 4;

// Such a call would wait for ever behind a held stream. Only the flush before it gives the host a start.
bool waits_for_host(const Operation& operation, const Cell& cell) {
  const std::optional<OtherApi>& other = operation.other_api;
  return other && other->name == cell.condition && other->waits_for_host != nullptr && other->waits_for_host(cell);
}

// Each sample is queued and released on its own. With more work queued behind it, a call takes most of a microsecond
// longer on Hopper, so samples that shared a batch would differ by their place in it.
Round time_round(Device& device, Module& harness, Flusher& flusher, const TimedPair& pair, const Cell& cell,
                 bool is_held, std::size_t first_side, std::mt19937& random) {
  Round round{};
  for (const std::size_t side : {first_side, 1 - first_side}) {
    {
      const auto hold = is_held ? std::make_unique<Hold>(device, harness, random) : nullptr;
      flusher.flush();
      if (cell.condition == warm_cache) {
        pair.run(side, cell);
      }
      device.mark(0);
      pair.run(side, cell);
      device.mark(1);
      flusher.flush();
    }
    round.at(side) = device.nanoseconds_between(0, 1);
  }
  return round;
}

} // namespace

Samples Timer::time(const Job& job) {
  using namespace std::chrono_literals;
  const TimedPair pair(workspace_, job);
  const std::shared_ptr<Module> harness = workspace_.module(job.harness);
  Flusher flusher(workspace_, job);
  if (std::chrono::steady_clock::now() - last_busy_ > 500ms) {
    warm_up(job);
  }
  Samples samples;
  for (const Cell& cell : job.cells) {
    // Untimed, since a kernel is loaded on its first launch, which must not happen behind a held stream, and the first
    // touch of a buffer pays for address translation. It tells how many runs there are.
    pair.run(0, cell);
    pair.run(1, cell);
    CellSamples& taken = samples.emplace_back(CellSamples{cell, pair.bytes_moved(cell), {}, {}});
    const bool is_held = !waits_for_host(*job.operation, cell);
    std::size_t first_side = 0;
    while (std::ssize(taken.baseline) < cell.rounds) {
      const std::int64_t kept = std::ssize(taken.baseline);
      std::vector<Round> rounds;
      while (std::ssize(rounds) < std::min(rounds_per_clock_check, cell.rounds - kept)) {
        // In each two rounds each side goes first once, so that neither always follows the other.
        first_side = (kept + std::ssize(rounds)) % 2 == 0 ? random_() % 2 : 1 - first_side;
        rounds.push_back(time_round(workspace_.device(), *harness, flusher, pair, cell, is_held, first_side, random_));
      }
      const std::vector<float> readings = flusher.take_readings();
      for (std::size_t i = 0; i < rounds.size(); ++i) {
        const ClockWatch::Advice advice =
            clock_.judge(std::ranges::min(std::span(readings).subspan(i * readings_per_round, readings_per_round)));
        if (advice == ClockWatch::Advice::keep) {
          taken.baseline.push_back(rounds[i][0]);
          taken.challenger.push_back(rounds[i][1]);
        } else if (advice == ClockWatch::Advice::drop_and_warm_up) {
          warm_up(job);
        }
      }
    }
  }
  last_busy_ = std::chrono::steady_clock::now();
  return samples;
}

// Keeps the GPU busy until its clock stops rising. Samples are held against that clock and not the card's nominal one,
// which a card under a power cap never reaches.
void Timer::warm_up(const Job& job) {
  constexpr int min_bursts = 4;
  constexpr int max_bursts = 200;
  Flusher flusher(workspace_, job);
  float previous = 0;
  for (int burst = 0; burst < max_bursts; ++burst) {
    for (std::size_t i = 0; i < max_clock_readings; ++i) {
      flusher.flush();
    }
    std::vector<float> clocks = flusher.take_readings();
    std::ranges::sort(clocks);
    const float megahertz = clocks[clocks.size() / 2];
    clock_.set_sustained(megahertz);
    if (burst >= min_bursts && megahertz <= previous * 1.01F) {
      return;
    }
    previous = megahertz;
  }
}

std::uint64_t measure_copy_rate(Workspace& workspace, std::uint64_t free_bytes) {
  constexpr std::size_t repeats = 9;
  const std::uint64_t bytes = std::min(std::uint64_t{1} << 30U, aligned(free_bytes / 8));
  const Workspace::Block block = workspace.block("outputs", 2 * bytes);
  Device& device = workspace.device();
  device.fill(block.memory.get(), 0x5A, bytes);
  for (std::size_t i = 0; i <= repeats; ++i) {
    device.copy(block.memory.get() + bytes, block.memory.get(), bytes);
    device.mark(i);
  }
  std::vector<std::int64_t> times;
  times.reserve(repeats);
  for (std::size_t i = 0; i < repeats; ++i) {
    times.push_back(device.nanoseconds_between(i, i + 1));
  }
  std::ranges::sort(times);
  return static_cast<std::uint64_t>(2e9 * static_cast<double>(bytes) / static_cast<double>(times[repeats / 2]));
}

std::int64_t measure_longest_gap(Workspace& workspace, const std::string& harness) {
  // A context keeps the GPU for about 2 ms at a time.
  constexpr unsigned long long span_ns = 8'000'000;
  long long gap_ns = 0;
  const Workspace::Block block = workspace.block("gap", sizeof(gap_ns));
  workspace.module(harness)->launch_with("primtune_spin", {},
                                         SpinCall{span_ns, reinterpret_cast<long long*>(block.memory.get())});
  workspace.device().download(&gap_ns, block.memory.get(), sizeof(gap_ns));
  return gap_ns;
}

} // namespace primtune
