// The real CUDA and HIP devices, on stand-ins for a driver that has three GPUs.
#include "base/shared_library.hpp"
#include "end_to_end/forked.hpp"
#include "measure/neighbours.hpp"
#include "platforms/cuda/toolkit.hpp"
#include "platforms/rocm/platform.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

#include <unistd.h>

namespace primtune::testing {
namespace {

void expect_three_gpus(const Platform* platform) {
  for (const int ordinal : {2, 0, 1}) {
    const DeviceInfo device = open_device(platform, ordinal)->info();
    EXPECT_EQ(device.card, fmt::format("card {}", ordinal));
    EXPECT_EQ(device.uuid, join(Strings(16, fmt::format("0{}", ordinal)), ""));
    EXPECT_EQ(device.free_bytes >> 30U, static_cast<std::uint64_t>(ordinal));
    EXPECT_EQ(device.ordinal, ordinal);
    EXPECT_EQ(device.visible_gpus, 3);
  }
  EXPECT_THAT([&] { open_device(platform, 3); }, ::testing::ThrowsMessage<Error>(HasSubstr("there is no GPU 3")));
}

TEST(Platforms, CudaOpensTheGpuThatIsAskedFor) {
  const fs::path driver = build_path("tests/stand_ins/lib/libcuda.so.1");
  if (!fs::exists(driver)) {
    GTEST_SKIP() << "built without CUDA";
  }
  // A library that is loaded already is found by its name, ahead of any other.
  const SharedLibrary loaded(driver);
  expect_three_gpus(nullptr);
}

using OldDriver = Sandbox;

TEST_F(OldDriver, ThatLacksAFunctionIsToldWhichReleaseTheProgramNeeds) {
  const Ran ran = run({"env", "LD_LIBRARY_PATH=" + build_path("tests/stand_ins/old").string(), "MADE_UP_DRIVER=11040",
                       build_path("primtune"), "--only", "scan.i32.sum"});
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err,
              ::testing::ContainsRegex("driver is for CUDA 11.4, and this primtune was built with CUDA 1[0-9.]+, "
                                       "so it needs a driver for CUDA 1. .release 5.. or later"));
  EXPECT_THAT(ran.err, Not(HasSubstr("cuEvent")));
}

TEST_F(OldDriver, IsBlamedForAModuleThatWillNotLoadOnlyIfTheToolkitIsNewer) {
  const SharedLibrary loaded(build_path("tests/stand_ins/lib/libcuda.so.1"));
  write_file(path("module"), "code");
  const int major = find_cuda().version.major;
  const auto complaint = [&](int driver) {
    setenv("MADE_UP_DRIVER", fmt::format("{}000", driver).c_str(), 1);
    std::string error = error_of([&] { open_device(nullptr)->load(path("module")); }, ExitStatus::missing_environment);
    unsetenv("MADE_UP_DRIVER");
    return error;
  };
  EXPECT_THAT(complaint(major - 1),
              HasSubstr(fmt::format("{} needs a driver for CUDA {}", find_cuda().root.string(), major)));
  EXPECT_THAT(complaint(major), HasSubstr("made-up failure"));
}

TEST(Platforms, HipOpensTheGpuThatIsAskedFor) {
  if (!fs::exists(build_path("tests/stand_ins/lib/libamdhip64.so"))) {
    GTEST_SKIP() << "built without ROCm";
  }
  setenv("ROCM_PATH", build_path("tests/stand_ins").c_str(), 1);
  expect_three_gpus(&rocm_platform());
  unsetenv("ROCM_PATH");
}

TEST(Platforms, TheWorkersOfOneRunAreNotEachOthersNeighbours) {
  const TemporaryDirectory listing;
  const auto list = [&](pid_t id) { fs::create_directory(listing.path() / std::to_string(id)); };
  // Two children of this process stand for the workers, and the process itself for a stranger.
  const Forked other_worker([] { pause(); });
  list(other_worker.id());
  list(getpid());
  Forked worker([&] {
    list(getpid());
    _exit(10 + count_processes_outside_this_run(listing.path()));
  });
  EXPECT_EQ(worker.wait(), 11);
}

} // namespace
} // namespace primtune::testing
