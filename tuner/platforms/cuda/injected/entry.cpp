// The start and the end of a recording within a process. No exception may pass from here into the driver.
#include "platforms/cuda/injected/activities.hpp"
#include "platforms/cuda/injected/driver_calls.hpp"

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace primtune::injected {
namespace {

class Recording {
public:
  Recording(const Link& link, bool keeps_keys) : process{link}, calls(process, keeps_keys) {}

  void start();
  void finish();

  Process process;
  DriverCalls calls;

private:
  void report(bool is_final);
  void report_now_and_then();

  std::thread reporter_;
  std::mutex finishing_mutex_;
  std::condition_variable finishing_;
  bool is_finishing_ = false;
  nlohmann::json reported_totals_;
};

// It is never destroyed, since other threads may go on launching while the process exits. It stays within reach, or a
// program that checks for leaks would fail.
Recording* recording = nullptr;
// It is false after the end, and in a forked child, which has neither CUDA nor the threads that may hold the locks.
std::atomic<bool> is_recording = false;

template <class Work> void if_recording(Work work) noexcept {
  if (is_recording) {
    try {
      work(*recording);
    } catch (const std::exception& error) {
      is_recording = false;
      recording->process.link.give_up(std::string("the recording failed: ") + error.what());
    }
  }
}

void CUPTIAPI on_call(void* /*own*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* call) {
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    if_recording([&](Recording& it) { it.calls.handle(id, *static_cast<const CUpti_CallbackData*>(call)); });
  }
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  constexpr std::size_t buffer_bytes = 1 << 20;
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *bytes = *buffer == nullptr ? 0 : buffer_bytes;
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t /*bytes*/,
                          std::size_t filled) {
  if_recording([&](Recording& it) {
    add_activities(it.process, {buffer, filled});
    std::size_t dropped = 0;
    it.process.cupti.dropped_records(context, stream, &dropped);
    const std::scoped_lock lock(it.process.mutex);
    it.process.tally.totals.untimed += dropped;
  });
  std::free(buffer);
}

void Recording::start() {
  const Cupti& cupti = process.cupti;
  CUpti_SubscriberHandle subscriber = nullptr;
  cupti.check(cupti.subscribe(&subscriber, on_call, nullptr));
  for (const CUpti_CallbackId id : DriverCalls::followed()) {
    // A CUPTI may not know a function that is much newer or older than itself.
    const CUptiResult result = cupti.enable_callback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    cupti.check(result == CUPTI_ERROR_INVALID_PARAMETER ? CUPTI_SUCCESS : result);
  }
  cupti.check(cupti.register_buffer_callbacks(lend_buffer, read_buffer));
  for (const CUpti_ActivityKind kind : timed_activities) {
    cupti.check(cupti.enable_activity(kind));
  }
  report(false);
  // The program's signals are for its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  reporter_ = std::thread([] { if_recording([](Recording& it) { it.report_now_and_then(); }); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// A process that is killed, or that leaves without its exit handlers, then loses only its last moment.
void Recording::report_now_and_then() {
  constexpr std::chrono::milliseconds period{200};
  std::unique_lock lock(finishing_mutex_);
  while (!finishing_.wait_for(lock, period, [&] { return is_finishing_; })) {
    lock.unlock();
    // CUPTI may call the driver, which could spoil another thread's capture, or come while the driver is starting.
    if (calls.have_begun() && !calls.is_capturing()) {
      process.cupti.flush(0);
    }
    report(false);
    lock.lock();
  }
}

void Recording::report(bool is_final) {
  std::unique_lock lock(process.mutex);
  process.tally.totals.launches = calls.launches();
  if (const nlohmann::json totals = process.tally.totals; is_final || totals != reported_totals_) {
    reported_totals_ = totals;
    const nlohmann::json report = process.tally.report(is_final);
    lock.unlock();
    process.link.write_report(report);
  }
}

void Recording::finish() {
  {
    const std::scoped_lock lock(finishing_mutex_);
    is_finishing_ = true;
  }
  finishing_.notify_one();
  reporter_.join();
  process.cupti.flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  report(true);
}

void start_recording(const char* directory) {
  static const auto* const link = new Link(directory);
  try {
    const char* const keeps_keys = std::getenv(keep_keys_variable);
    recording = new Recording(*link, keeps_keys != nullptr && *keeps_keys == '1');
    is_recording = true;
    recording->start();
  } catch (const std::exception& error) {
    is_recording = false;
    link->give_up(error.what());
    return;
  }
  pthread_atfork(nullptr, nullptr, [] { is_recording = false; });
  // Handlers run in reverse, so this one comes ahead of any that CUPTI registered as it started.
  std::atexit([] {
    if_recording([](Recording& it) { it.finish(); });
    is_recording = false;
  });
}

} // namespace
} // namespace primtune::injected

// The driver calls this as it starts. Whatever goes wrong, the program should run, so it always reports success.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  static std::atomic_flag has_begun;
  const char* const directory = std::getenv(primtune::injected::directory_variable);
  if (directory != nullptr && !has_begun.test_and_set()) {
    primtune::injected::start_recording(directory);
  }
  return 1;
}
