// Requests and replies between the main process and a worker, as JSON values.
#pragma once

#include "base/process.hpp"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <memory>

namespace primtune {

// How a request ended.
enum class Delivery { answered, died, timed_out };

// The main process's end. The worker starts on the first request, and again after one that it did not survive.
class Worker {
public:
  explicit Worker(Strings command) : command_(std::move(command)) {}

  // An Error thrown in the worker is thrown again here.
  Delivery request(const nlohmann::json& question, nlohmann::json& answer, Seconds limit);

  [[nodiscard]] bool is_running() const { return process_ != nullptr; }
  [[nodiscard]] int last_exit_status() const { return last_exit_status_; }
  void stop() { process_.reset(); }

private:
  Strings command_;
  std::unique_ptr<Process> process_;
  int last_exit_status_ = 0;
};

// The worker's end. Returns when the main process goes away.
void serve(const std::function<nlohmann::json(const nlohmann::json&)>& answer);

} // namespace primtune
