#include "base/parallel.hpp"

#include "base/error.hpp"
#include "base/stop.hpp"

#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

namespace primtune {

void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work) {
  // An interruption may be only the echo of another thread's fault, and an Error ends more than other exceptions do.
  enum class Gravity { none, local, interruption, fatal };
  Gravity gravest = Gravity::none;
  std::exception_ptr thrown;
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;
  const auto note = [&](Gravity gravity) {
    const std::scoped_lock lock(mutex);
    next = count;
    if (gravity > gravest) {
      gravest = gravity;
      thrown = std::current_exception();
    }
    if (gravity != Gravity::local) {
      request_stop();
    }
  };
  const auto take_work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        throw_if_stopping();
        work(i);
      }
    } catch (const Error& error) {
      note(error.status() == ExitStatus::interrupted ? Gravity::interruption : Gravity::fatal);
    } catch (...) {
      note(Gravity::local);
    }
  };
  {
    std::vector<std::jthread> running;
    running.reserve(std::min(count, threads));
    try {
      for (std::size_t i = 0; i < std::min(count, threads); ++i) {
        running.emplace_back(take_work);
      }
    } catch (const std::system_error&) {
      // Those that have started must not go on, or wait for one that never will.
      note(Gravity::fatal);
    }
  }
  if (thrown) {
    std::rethrow_exception(thrown);
  }
}

void side_by_side(const std::function<void()>& first, const std::function<void()>& second) {
  parallel_for(2, 2, [&](std::size_t i) { (i == 0 ? first : second)(); });
}

} // namespace primtune
