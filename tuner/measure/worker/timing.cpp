#include "measure/worker/timing.hpp"

#include "measure/worker/timed_pair.hpp"
#include "model/operation.hpp"

#include <cmath>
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

// Such a call would wait for ever behind a held stream. Only the flush before it gives the host a start.
bool waits_for_host(const Operation& operation, const Cell& cell) {
  const std::optional<OtherApi>& other = operation.other_api;
  return other && other->name == cell.condition && other->waits_for_host != nullptr && other->waits_for_host(cell);
}

// Shorter calls cost little more than the holds and flushes around them.
constexpr std::int64_t costly_ns = 250'000;

// Whether one time is costly, and so far above another that neither noise nor a drifting clock could reverse them.
bool dwarfs(std::int64_t one_ns, std::int64_t other_ns) { return one_ns >= costly_ns && one_ns >= 3 * other_ns; }

// Whether these are two rounds that agree that the side dwarfs the other. Their difference must be so small a share of
// the gap between the sides that the wide interval of two samples is still far from closing it.
bool agree_that_it_dwarfs(const std::vector<Round>& rounds, std::size_t side) {
  constexpr double share = 0.02;
  const auto gap = [&](const Round& round) {
    return std::log(static_cast<double>(round.at(side)) / static_cast<double>(round.at(1 - side)));
  };
  return rounds.size() == 2 && dwarfs(rounds[0].at(side), rounds[0].at(1 - side)) &&
         std::abs(gap(rounds[0]) - gap(rounds[1])) <= share * gap(rounds[0]);
}

} // namespace

// Takes the samples of one job.
class Timer::JobTimer {
public:
  JobTimer(Timer& timer, const Job& job)
      : timer_(timer), job_(job), pair_(timer.workspace_, job), harness_(timer.workspace_.module(job.harness)),
        flusher_(timer.workspace_, job) {}

  CellSamples take(const Cell& cell) {
    const std::string key =
        fmt::format("{} {} {} {} {}", job_.workload, job_.form, job_.baseline.path, pair_.input_items(), cell.name());
    const auto known = timer_.slow_baselines_.find(key);
    if (job_.may_reuse_baseline && known != timer_.slow_baselines_.end() && std::ssize(known->second) >= cell.rounds) {
      CellSamples alone = take(cell, {1});
      if (dwarfs(std::ranges::min(known->second), std::ranges::min(alone.challenger))) {
        alone.baseline.assign(known->second.begin(), known->second.begin() + cell.rounds);
        return alone;
      }
    }
    CellSamples taken = take(cell, {0, 1});
    if (job_.may_reuse_baseline && !taken.baseline.empty() &&
        dwarfs(std::ranges::min(taken.baseline), std::ranges::min(taken.challenger))) {
      timer_.slow_baselines_[key] = taken.baseline;
    }
    return taken;
  }

private:
  // The times of a side that is left out are 0.
  CellSamples take(const Cell& cell, std::vector<std::size_t> sides) {
    // Untimed, since a kernel is loaded on its first launch, which must not happen behind a held stream, and the first
    // touch of a buffer pays for address translation. It tells how many runs there are.
    std::ranges::for_each(sides, [&](std::size_t side) { pair_.run(side, cell); });
    CellSamples taken{cell, pair_.bytes_moved(cell), {}, {}};
    for (bool is_settled = false; !is_settled && std::ssize(taken.baseline) < cell.rounds;) {
      const std::int64_t kept = std::ssize(taken.baseline);
      std::vector<Round> rounds;
      while (!is_settled && std::ssize(rounds) < std::min(rounds_per_clock_check, cell.rounds - kept)) {
        // In each two rounds each side goes first once, so that neither always follows the other.
        if ((kept + std::ssize(rounds)) % 2 == 1 || timer_.random_() % 2 == 1) {
          std::ranges::reverse(sides);
        }
        rounds.push_back(time_round(cell, sides));
        // A baseline that will be reused needs all of its samples, once.
        is_settled = sides.size() == 2 && kept == 0 &&
                     (agree_that_it_dwarfs(rounds, 1) || (!job_.may_reuse_baseline && agree_that_it_dwarfs(rounds, 0)));
      }
      keep_those_at_full_clock(rounds, taken);
      is_settled = is_settled && taken.baseline.size() == rounds.size();
    }
    taken.cell.rounds = static_cast<int>(taken.baseline.size());
    return taken;
  }

  // Each sample is queued and released on its own. With more work queued behind it, a call takes most of a microsecond
  // longer on Hopper, so samples that shared a batch would differ by their place in it.
  Round time_round(const Cell& cell, const std::vector<std::size_t>& sides) {
    Device& device = timer_.workspace_.device();
    const bool is_held = !waits_for_host(*job_.operation, cell);
    Round round{};
    for (const std::size_t side : sides) {
      {
        const auto hold = is_held ? std::make_unique<Hold>(device, *harness_, timer_.random_) : nullptr;
        flusher_.flush();
        if (cell.condition == warm_cache) {
          pair_.run(side, cell);
        }
        device.mark(0);
        pair_.run(side, cell);
        device.mark(1);
        flusher_.flush();
      }
      round.at(side) = device.nanoseconds_between(0, 1);
    }
    return round;
  }

  void keep_those_at_full_clock(const std::vector<Round>& rounds, CellSamples& taken) {
    const std::vector<float> readings = flusher_.take_readings();
    const std::size_t each = readings.size() / rounds.size();
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      const ClockWatch::Advice advice =
          timer_.clock_.judge(std::ranges::min(std::span(readings).subspan(i * each, each)));
      if (advice == ClockWatch::Advice::keep) {
        taken.baseline.push_back(rounds[i][0]);
        taken.challenger.push_back(rounds[i][1]);
      } else if (advice == ClockWatch::Advice::drop_and_warm_up) {
        timer_.warm_up(job_);
      }
    }
  }

  Timer& timer_;
  const Job& job_;
  TimedPair pair_;
  std::shared_ptr<Module> harness_;
  Flusher flusher_;
};

Samples Timer::time(const Job& job) {
  using namespace std::chrono_literals;
  JobTimer job_timer(*this, job);
  if (std::chrono::steady_clock::now() - last_busy_ > 500ms) {
    warm_up(job);
  }
  Samples samples = mapped(job.cells, [&](const Cell& cell) { return job_timer.take(cell); });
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
