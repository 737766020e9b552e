#include "base/parallel.hpp"

#include "base/error.hpp"
#include "base/stop.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace primtune {

void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr first_error;
  std::mutex mutex;
  // An interruption may be only the echo of another thread's fault, which is the one to report.
  auto note_error = [&, is_echo = true](bool interrupted) mutable {
    const std::scoped_lock lock(mutex);
    if (is_echo) {
      first_error = std::current_exception();
      is_echo = interrupted;
    }
    request_stop();
  };
  const auto take_work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        throw_if_stopping();
        work(i);
      }
    } catch (const Error& error) {
      note_error(error.status() == ExitStatus::interrupted);
    } catch (...) {
      note_error(false);
    }
  };
  {
    std::vector<std::jthread> running;
    running.reserve(std::min(count, threads));
    for (std::size_t i = 0; i < std::min(count, threads); ++i) {
      running.emplace_back(take_work);
    }
  }
  if (first_error) {
    clear_stop();
    std::rethrow_exception(first_error);
  }
}

} // namespace primtune
