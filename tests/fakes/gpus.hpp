#pragma once

#include "base/process.hpp"
#include "fakes.hpp"
#include "measure/worker/device.hpp"

#include <thread>

namespace primtune::fakes {

// One of the made-up machine's GPUs, found as a platform would find it.
struct Gpu {
  Settings settings = read_settings();
  int ordinal;
  int visible_gpus = 0;
  std::string uuid;

  explicit Gpu(int number) : ordinal(number) {
    const Platform& platform = *settings.architecture().platform;
    Strings visible;
    for (int gpu = 0; gpu < settings.gpus; ++gpu) {
      visible.push_back(std::to_string(gpu));
    }
    const auto chosen = environment_variable(platform.visibility_variable.c_str());
    if (chosen && settings.gpus > 1) {
      visible = split(*chosen, ',');
    }
    visible_gpus = static_cast<int>(visible.size());
    require_ordinal(ordinal, visible_gpus, platform);
    uuid = visible.at(static_cast<std::size_t>(ordinal));
    if (uuid == std::to_string(settings.gpus - 1)) {
      settings = read_settings(settings.last_gpu);
    }
  }

  void take_time() const {
    std::this_thread::sleep_for(std::chrono::milliseconds(settings.job_ms));
    if (settings.gpus_to_meet == 0) {
      return;
    }
    fs::create_directories("at-work/" + uuid);
    const Clock::time_point deadline = Clock::now() + std::chrono::minutes(2);
    while (std::distance(fs::directory_iterator("at-work"), {}) < settings.gpus_to_meet) {
      if (Clock::now() > deadline) {
        throw failure("the other GPUs never got a job while this one had one");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
};

} // namespace primtune::fakes
