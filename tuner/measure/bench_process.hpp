#pragma once

#include "base/worker.hpp"
#include "measure/bench.hpp"
#include "model/json.hpp"

#include <mutex>

namespace primtune {

// A Bench in a worker process, which is replaced after a crash or a hang. Any number of threads may call it.
class BenchProcess final : public Bench {
public:
  BenchProcess(Strings worker_command, Seconds time_limit)
      : worker_(std::move(worker_command)), time_limit_(time_limit) {}

  DeviceInfo describe() override;
  Measurement measure(const Job& job) override;
  Neighbours look_for_neighbours(const std::string& harness) override;

private:
  Measurement measure_one_call(const Job& job);
  nlohmann::json ask_outside_a_job(const nlohmann::json& question);

  std::mutex mutex_;
  Worker worker_;
  Seconds time_limit_;
};

// The worker's side. The Bench is made on the first request, so that a failure to make it becomes the reply.
void serve_measurements(const std::function<std::unique_ptr<Bench>()>& make_bench);

} // namespace primtune
