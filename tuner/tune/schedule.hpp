#pragma once

#include "base/process.hpp"

#include <condition_variable>
#include <mutex>

namespace primtune {

// Cohorts search a few at a time and in order, so that the compilers serve some while others wait for the GPU or for
// a shipped build. With a deadline, each gets its share of the time.
class Schedule {
public:
  Schedule(std::size_t cohorts, std::size_t at_once, std::optional<Clock::time_point> deadline)
      : cohorts_(cohorts), at_once_(at_once), deadline_(deadline) {}

  // It waits until that cohort may search, and lets the next one in when it ends.
  class Turn : NotCopied {
  public:
    Turn(Schedule& schedule, std::size_t cohort);
    ~Turn();

    // When searching should end, if the last cohorts are to have `reserve` left for confirming.
    [[nodiscard]] Clock::time_point end(Seconds reserve) const;

  private:
    Schedule& schedule_;
    std::size_t cohort_;
    Clock::time_point started_;
  };

  [[nodiscard]] bool has_deadline() const { return deadline_.has_value(); }
  [[nodiscard]] bool has_time_for(Seconds work) const { return !deadline_ || Clock::now() + work < *deadline_; }

  // How many cohorts come to confirm at about the same time.
  [[nodiscard]] std::size_t at_once() const { return std::min(at_once_, cohorts_); }

private:
  std::size_t cohorts_;
  std::size_t at_once_;
  std::optional<Clock::time_point> deadline_;
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  std::size_t ended_ = 0;
};

} // namespace primtune
