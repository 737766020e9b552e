#include "tune/schedule.hpp"

#include "base/stop.hpp"

namespace primtune {

Schedule::Turn::Turn(Schedule& schedule, std::size_t cohort) : schedule_(schedule), cohort_(cohort) {
  constexpr std::chrono::milliseconds stop_check{50};
  std::unique_lock lock(schedule.mutex_);
  while (
      !schedule.turn_ended_.wait_for(lock, stop_check, [&] { return cohort < schedule.ended_ + schedule.at_once_; })) {
    throw_if_stopping();
  }
  started_ = Clock::now();
}

Schedule::Turn::~Turn() {
  const std::scoped_lock lock(schedule_.mutex_);
  ++schedule_.ended_;
  schedule_.turn_ended_.notify_all();
}

Clock::time_point Schedule::Turn::end(Seconds reserve) const {
  if (!schedule_.deadline_) {
    return Clock::time_point::max();
  }
  const std::size_t turns_left = (schedule_.cohorts_ - cohort_ + schedule_.at_once_ - 1) / schedule_.at_once_;
  const Seconds share = (*schedule_.deadline_ - started_ - reserve) / static_cast<double>(turns_left);
  return started_ + std::chrono::duration_cast<Clock::duration>(share);
}

} // namespace primtune
