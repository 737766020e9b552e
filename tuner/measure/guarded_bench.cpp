#include "measure/guarded_bench.hpp"

#include "base/stop.hpp"

#include <thread>

namespace primtune {

GuardedBench::~GuardedBench() {
  if (held_up_since_) {
    return; // the Error has the last word
  }
  if (last_sighting_) {
    report_("warning: another process used the GPU during this run. Measuring waited for it, and " +
            std::to_string(repeats_) + " measurement(s) were taken again.");
  } else if (has_seen_idle_) {
    report_("note: another process had the GPU open during this run, but was never seen using it");
  }
}

// The copy rate is a timing too.
DeviceInfo GuardedBench::describe() {
  DeviceInfo device;
  run_alone(0, [&] {
    device = inner_.describe();
    return true;
  });
  return device;
}

Measurement GuardedBench::measure(const Job& job) {
  Measurement measurement;
  run_alone(job.turn, [&] {
    measurement = inner_.measure(job);
    return measurement.outcome == Outcome::timeout || (!measurement.samples.empty() && is_look_due());
  });
  return measurement;
}

Neighbours GuardedBench::look_for_neighbours(const std::string& harness) {
  const WaitingLine::Admission admission(line_, 0);
  return inner_.look_for_neighbours(harness);
}

void GuardedBench::run_alone(std::size_t turn, const std::function<bool()>& work) {
  const WaitingLine::Admission admission(line_, turn);
  if (!last_look_ || held_up_since_) {
    wait_until_alone();
  }
  while (work() && !is_alone()) {
    ++repeats_;
    wait_until_alone();
  }
  held_up_since_.reset();
}

void GuardedBench::wait_until_alone() {
  do {
    if (held_up_since_ && Clock::now() - *held_up_since_ > pace_.patience) {
      const Strings monitors = mapped(platforms(), &Platform::monitor);
      throw missing("another process has kept using the GPU for {:.0f} s, so timings would mean nothing. End it "
                    "({} may name it) or choose another GPU with --device, and run the same command again.",
                    pace_.patience.count(), join(monitors, " or "));
    }
    if (held_up_since_) {
      std::this_thread::sleep_for(pace_.while_waiting);
    }
    throw_if_stopping();
  } while (!is_alone());
}

bool GuardedBench::is_alone() {
  const Neighbours neighbours = inner_.look_for_neighbours(harness_);
  last_look_ = Clock::now();
  if (neighbours.is_time_slicing()) {
    if (!last_sighting_) {
      report_(fmt::format("warning: {}; waiting up to {:.0f} s for it to stop", neighbours.describe(),
                          pace_.patience.count()));
    }
    last_sighting_ = last_look_;
    held_up_since_ = held_up_since_.value_or(*last_look_);
    return false;
  }
  if (neighbours.listed > 0 && !has_seen_idle_ && !last_sighting_) {
    has_seen_idle_ = true;
    report_("note: " + neighbours.describe());
  }
  return true;
}

bool GuardedBench::is_look_due() const {
  const Clock::time_point now = Clock::now();
  return !last_look_ || now - *last_look_ >= pace_.between_looks ||
         (last_sighting_ && now - *last_sighting_ < pace_.wary_for);
}

} // namespace primtune
