#pragma once

#include "gpu/device.hpp"
#include "gpu/neighbours.hpp"
#include "model/job.hpp"

#include <memory>

namespace primtune {

// Checks and times variants. The real one is a GPU; tests put a made-up landscape behind it.
class Bench {
public:
  Bench() = default;
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  virtual ~Bench() = default;

  virtual DeviceInfo describe() = 0;

  // A job without cells is only checked.
  virtual Measurement measure(const Job& job) = 0;

  // `harness` is the path of that module, as in a Job.
  virtual Neighbours look_for_neighbours(const std::string& harness) = 0;
};

std::unique_ptr<Bench> make_device_bench(std::unique_ptr<Device> device);

} // namespace primtune
