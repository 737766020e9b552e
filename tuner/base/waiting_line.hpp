#pragma once

#include "base/values.hpp"

#include <condition_variable>
#include <mutex>
#include <set>

namespace primtune {

// Admits a number of threads at once. Of those that wait, the lowest turn goes first, and then the first to have come.
class WaitingLine {
public:
  WaitingLine() = default;
  explicit WaitingLine(std::size_t at_once) : vacant_(at_once) {}

  // It waits until it is admitted, and makes room when it ends.
  class Admission : NotCopied {
  public:
    Admission(WaitingLine& line, std::size_t turn) : line_(line) {
      std::unique_lock lock(line.mutex_);
      const auto place = line.waiting_.insert(turn);
      line.moved_.wait(lock, [&] { return place == line.waiting_.begin() && line.vacant_ > 0; });
      line.waiting_.erase(place);
      if (--line.vacant_ > 0) {
        line.moved_.notify_all();
      }
    }
    ~Admission() {
      const std::scoped_lock lock(line_.mutex_);
      ++line_.vacant_;
      line_.moved_.notify_all();
    }

  private:
    WaitingLine& line_;
  };

  std::size_t length() {
    const std::scoped_lock lock(mutex_);
    return waiting_.size();
  }

  // How many more could come without waiting.
  std::size_t room() {
    const std::scoped_lock lock(mutex_);
    return vacant_ - std::min(vacant_, waiting_.size());
  }

private:
  std::mutex mutex_;
  std::condition_variable moved_;
  std::size_t vacant_ = 1;
  std::multiset<std::size_t> waiting_;
};

} // namespace primtune
