#pragma once

#include "consumers/consumer.hpp"
#include "measure/gpu_access.hpp"
#include "platforms/cuda/platform.hpp"

namespace primtune::testing {

// Skips its tests where there is no such GPU.
class Gpu : public Consumer {
protected:
  [[nodiscard]] virtual std::unique_ptr<Device> open() const { return open_cuda_device(); }
  [[nodiscard]] virtual bool must_open() const { return false; }

  void SetUp() override {
    try {
      device_ = open();
    } catch (const Error& error) {
      ASSERT_FALSE(must_open()) << error.what();
      GTEST_SKIP() << error.what();
    }
    info_ = device_->info();
    // The tests share a cache, or each would spend most of its time on the same harness and references.
    builder_ = std::make_unique<Builder>(
        BuildSettings{{build_path("primtune"), "--compile-worker"}, {}, build_path("tests/cache"), default_jobs()},
        info_.arch);
  }

  // Stock against itself.
  Job stock_job(const std::string& name, Effort effort) {
    const Workload workload = parse_workload(name, builder_->family());
    Job job = make_job(*builder_, {workload, workload.forms(0).front()}, effort, info_);
    job.baseline = job.challenger = builder_->stock(workload).program;
    return job;
  }

  template <class T> std::vector<T> download(const std::byte* from, std::size_t count) {
    std::vector<T> values(count);
    device_->download(values.data(), from, count * sizeof(T));
    return values;
  }

  std::unique_ptr<Device> device_;
  DeviceInfo info_;
  std::unique_ptr<Builder> builder_;
};

} // namespace primtune::testing
