#pragma once

#include "base/process.hpp"

#include <mutex>
#include <ostream>

namespace primtune {

// On a terminal, one line that is redrawn; in a log, a plain line now and then. Any number of threads may use it.
class Progress : NotCopied {
public:
  // `columns` is the terminal's width, or 0 for a log.
  Progress(std::ostream& out, int columns) : out_(out), columns_(columns) {}
  ~Progress() { erase_line(); }

  void expect(const std::string& workload, double variants);
  void set_deadline(Clock::time_point deadline);
  // `score` is 0 for a variant that cannot become a row. A quick one is not among those expected.
  void count_variant(const std::string& workload, double score, bool is_quick = false);
  void show_activity(const std::string& workload, const std::string& activity);
  void finish(const std::string& workload, const std::string& summary);
  void note(const std::string& text);

private:
  struct State {
    double expected = 0;
    int variants = 0;
    int slow_variants = 0;
    double best = 0;
    bool is_finished = false;
  };

  void draw(const std::string& workload, const std::string& activity);
  void erase_line();
  [[nodiscard]] std::size_t finished_count() const;
  [[nodiscard]] std::string time_left() const;

  std::mutex mutex_;
  std::ostream& out_;
  int columns_;
  bool has_line_ = false;
  std::map<std::string, State> states_;
  std::optional<Clock::time_point> deadline_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_drawn_ = started_;
};

std::string format_duration(Seconds duration);

} // namespace primtune
