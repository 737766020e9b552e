#pragma once

#include "consumers/consumer.hpp"
#include "measure/gpu_access.hpp"
#include "platforms/cuda/platform.hpp"
#include "platforms/cuda/toolkit.hpp"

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

// The cases must see one copy of the kernels, which is the headers' where there are any. Their include root is below
// the adapters, which would take the place of stock CUB.
inline Strings native_proof_build(const std::string& source, const Strings& flags,
                                  const std::string& output = "proof") {
  return Strings{find_toolkit({}).nvcc,
                 "-std=c++20",
                 "-O2", // or the host's plain loops take most of a part's time limit
                 "--Werror=all-warnings",
                 source_path("tests/gpu/programs/native") / source,
                 "-o",
                 output} +
         flags + Strings{"-I", source_path("kernels/include/primtune"), "-I", source_path("tests")};
}

class NativeGpu : public Gpu {
protected:
  void SetUp() override {
    Gpu::SetUp();
    if (!IsSkipped() && info_.arch < Arch{80}) {
      GTEST_SKIP() << "the native kernels need sm_80";
    }
  }

  [[nodiscard]] Strings own_arch() const { return {"-arch=" + info_.arch.name()}; }

  void expect_clean_under_sanitizer(const Strings& build, const Strings& arguments) {
    if (!find_on_path("compute-sanitizer")) {
      GTEST_SKIP() << "compute-sanitizer is not on the PATH";
    }
    ASSERT_TRUE(exits(run(build), 0));
    for (const char* tool : {"memcheck", "racecheck", "initcheck"}) {
      const Ran ran = run(Strings{"compute-sanitizer", "--tool", tool, "--error-exitcode", "1", "./proof"} + arguments);
      EXPECT_TRUE(exits(ran, 0)) << tool;
      EXPECT_THAT(ran.out, Not(HasSubstr("Warning")));
    }
  }

  // Builds a program with each set of flags, and runs the parts of it that go with them.
  void expect_parts_to_hold(const std::string& source, const std::map<Strings, Strings>& parts_by_flags) {
    for (const auto& [flags, parts] : parts_by_flags) {
      ASSERT_TRUE(exits(run(native_proof_build(source, flags)), 0));
      for (const std::string& part : parts) {
        EXPECT_TRUE(exits(run({"timeout", "100", "./proof", part}), 0)) << part << " with " << join(flags, " ");
      }
    }
  }
};

class GpuOfTheShippedRows : public Gpu {
protected:
  void SetUp() override {
    Gpu::SetUp();
    if (!IsSkipped() && info_.arch != Arch{90}) {
      GTEST_SKIP() << "the shipped rows are for sm_90";
    }
  }
};

inline Strings with_native_rows() { return {"-DPRIMTUNE_NATIVE", "-Igenerated", "-Igenerated/primtune"}; }

// It leaves each architecture's PTX in the test's directory.
inline Strings as_a_relocatable_fat_binary() {
  return {"-gencode=arch=compute_75,code=sm_75",
          "-gencode=arch=compute_90,code=sm_90",
          "-rdc=true",
          "-DPRIMTUNE_NATIVE",
          "-Igenerated",
          "-DTHRUST_CUB_WRAPPED_NAMESPACE=theirs",
          "-c",
          "--keep"};
}

inline Strings on_the_newest_cccl() { return {"-I" + build_path("cccl/" + cccl_versions().back()).string()}; }

} // namespace primtune::testing
