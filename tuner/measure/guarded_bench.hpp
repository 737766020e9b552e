#pragma once

#include "base/process.hpp"
#include "base/waiting_line.hpp"
#include "measure/bench.hpp"

namespace primtune {

// A Bench that reports other processes on the GPU, and gives out no timings from while one was seen at work: it waits
// and measures again. The waiting is outside the inner Bench's time limit. Any number of threads may call it,
// and their jobs run in the order of their turns.
class GuardedBench final : public Bench {
public:
  struct Pace {
    Seconds patience;         // for a GPU that stays shared, before that is an Error
    Seconds between_looks{2}; // a look takes about 10 ms
    Seconds while_waiting{0.5};
    Seconds wary_for{60}; // after a sighting, every job is followed by a look

    // Long enough to tell a job that timed out because of a neighbour from one that hangs.
    static Pace for_time_limit(Seconds time_limit) { return {2 * time_limit}; }
  };
  using Report = std::function<void(const std::string&)>;

  GuardedBench(Bench& inner, std::string harness, Pace pace, Report report)
      : inner_(inner), harness_(std::move(harness)), pace_(pace), report_(std::move(report)) {}
  // Reports once more what was seen, since the first report may have scrolled away.
  ~GuardedBench() override;

  DeviceInfo describe() override;
  Measurement measure(const Job& job) override;
  Neighbours look_for_neighbours(const std::string& harness) override;

  // How many callers are waiting for the GPU.
  std::size_t queue_length() { return line_.length(); }

private:
  // Repeats `work`, which says whether its result needs a look, until it has run undisturbed.
  void run_alone(std::size_t turn, const std::function<bool()>& work);
  void wait_until_alone();
  bool is_alone();
  [[nodiscard]] bool is_look_due() const;

  WaitingLine line_;
  Bench& inner_;
  std::string harness_;
  Pace pace_;
  Report report_;
  std::optional<Clock::time_point> last_look_;
  std::optional<Clock::time_point> last_sighting_;
  std::optional<Clock::time_point> held_up_since_; // until some work gets through
  bool has_seen_idle_ = false;
  int repeats_ = 0;
};

} // namespace primtune
