#pragma once

#include "measure/neighbours.hpp"
#include "measure/worker/device.hpp"

namespace primtune {

// Checks and times variants. The real one is a GPU; tests put a made-up landscape behind it.
class Bench : NotCopied {
public:
  virtual ~Bench() = default;

  virtual DeviceInfo describe() = 0;

  // A job without cells is only checked.
  virtual Measurement measure(const Job& job) = 0;

  // `harness` is the path of that module, as in a Job.
  virtual Neighbours look_for_neighbours(const std::string& harness) = 0;
};

// The real one, for a GPU of the platform. With none, it is the first platform's that the machine has.
std::unique_ptr<Bench> make_device_bench(const Platform* platform, int ordinal);
std::unique_ptr<Bench> make_device_bench(std::unique_ptr<Device> device);

} // namespace primtune
