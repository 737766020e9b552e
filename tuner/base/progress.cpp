#include "base/progress.hpp"

#include <cmath>
#include <utility>

namespace primtune {

std::string format_duration(Seconds duration) {
  const long seconds = std::lround(duration.count());
  if (seconds >= 3600) {
    return fmt::format("{}h{:02}m", seconds / 3600, seconds / 60 % 60);
  }
  return seconds >= 60 ? fmt::format("{}m{:02}s", seconds / 60, seconds % 60) : fmt::format("{}s", seconds);
}

void Progress::expect(const std::string& workload, double variants) {
  const std::scoped_lock lock(mutex_);
  states_[workload].expected = variants;
}

void Progress::set_deadline(Clock::time_point deadline) {
  const std::scoped_lock lock(mutex_);
  deadline_ = deadline;
}

void Progress::count_variant(const std::string& workload, double score, bool is_quick) {
  const std::scoped_lock lock(mutex_);
  State& state = states_[workload];
  ++state.variants;
  state.slow_variants += is_quick ? 0 : 1;
  state.best = std::max(state.best, score);
  draw(workload, "");
}

void Progress::show_activity(const std::string& workload, const std::string& activity) {
  const std::scoped_lock lock(mutex_);
  draw(workload, activity + ", ");
}

void Progress::finish(const std::string& workload, const std::string& summary) {
  const std::scoped_lock lock(mutex_);
  states_[workload].is_finished = true;
  erase_line();
  out_ << fmt::format("[{}/{}] {}: {}\n", finished_count(), states_.size(), workload, summary) << std::flush;
}

void Progress::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  erase_line();
  out_ << text << '\n' << std::flush;
}

void Progress::draw(const std::string& workload, const std::string& activity) {
  using namespace std::chrono_literals;
  const bool is_terminal = columns_ > 0;
  const bool must_draw = is_terminal && (!has_line_ || !activity.empty());
  if (!must_draw && Clock::now() - last_drawn_ < (is_terminal ? 100ms : 15s)) {
    return;
  }
  last_drawn_ = Clock::now();
  const State& state = states_[workload];
  const std::string line =
      fmt::format("[{}/{}] {}: {}{} variants, {}{}", finished_count(), states_.size(), workload, activity,
                  state.variants, state.best > 0 ? fmt::format("best {:.3f}x, ", state.best) : "", time_left());
  erase_line();
  // A line that wrapped could not be erased.
  out_ << (is_terminal ? line.substr(0, static_cast<std::size_t>(columns_ - 1)) : line + "\n") << std::flush;
  has_line_ = is_terminal;
}

void Progress::erase_line() {
  if (std::exchange(has_line_, false)) {
    out_ << "\r\033[K" << std::flush;
  }
}

std::size_t Progress::finished_count() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(states_, [](const auto& entry) { return entry.second.is_finished; }));
}

std::string Progress::time_left() const {
  if (deadline_) {
    return format_duration(std::max<Seconds>(Seconds(0), *deadline_ - Clock::now())) + " of the budget left";
  }
  constexpr double searching_share = 0.8; // the rest of a workload's time goes to confirming
  double done = 0;
  for (const auto& [name, state] : states_) {
    done +=
        state.is_finished ? 1 : searching_share * std::min(1.0, state.slow_variants / std::max(1.0, state.expected));
  }
  const double share = done / static_cast<double>(states_.size());
  const Seconds elapsed = Clock::now() - started_;
  return share < 0.05 ? "time left unknown" : "about " + format_duration(elapsed * (1 - share) / share) + " left";
}

} // namespace primtune
