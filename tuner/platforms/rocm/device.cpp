#include "measure/neighbours.hpp"
#include "platforms/rocm/platform.hpp"
#include "platforms/rocm/runtime.hpp"

#include <bit>

namespace primtune {
namespace {

// A pointer on AMD, and an integer on NVIDIA.
hipDeviceptr_t device_pointer(const void* pointer) { return std::bit_cast<hipDeviceptr_t>(pointer); }

Arch arch_of(const hipDeviceProp_t& properties) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return {(properties.major * 10) + properties.minor};
#else
  return parse_arch(static_cast<const char*>(properties.gcnArchName));
#endif
}

// HIP reports only the L2. From gfx942 and gfx1030 on, an Infinity Cache of up to 256 MiB lies behind it.
std::uint64_t last_level_bytes(const hipDeviceProp_t& properties) {
  const Arch arch = arch_of(properties);
  constexpr std::uint64_t mebibyte = 1U << 20U;
  const std::uint64_t amd_bytes = (arch.number >= 0x940 ? 256 : 8) * mebibyte; // older runtimes report an L2 of 0
  return std::max(static_cast<std::uint64_t>(properties.l2CacheSize),
                  arch.platform == &rocm_platform() ? amd_bytes : 0);
}

class HipModule final : public Module {
public:
  HipModule(const std::string& path, hipStream_t stream) : image_(read_file(path)), stream_(stream) {
    PRIMTUNE_HIP(hipModuleLoadData, &module_, image_.data());
  }
  ~HipModule() override {
    static_cast<void>(wait_(stream_));
    static_cast<void>(unload_(module_));
  }

  void launch(const std::string& kernel, Grid grid, std::span<void*> arguments) override {
    PRIMTUNE_HIP(hipModuleLaunchKernel, function_named(kernel), static_cast<unsigned>(grid.blocks), 1, 1,
                 static_cast<unsigned>(grid.threads), 1, 1, 0, stream_, arguments.data(), nullptr);
  }

  void set_global(const std::string& name, std::span<const int> values) override {
    hipDeviceptr_t global{};
    std::size_t bytes = 0;
    PRIMTUNE_HIP(hipModuleGetGlobal, &global, &bytes, module_, name.c_str());
    PRIMTUNE_HIP(hipMemcpyAsync, std::bit_cast<void*>(global), values.data(), values.size_bytes(),
                 hipMemcpyHostToDevice, stream_);
    PRIMTUNE_HIP(hipStreamSynchronize, stream_);
  }

  int resident_blocks(const std::string& kernel, int threads) override {
    int blocks = 0;
    PRIMTUNE_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function_named(kernel), threads, 0);
    return blocks;
  }

private:
  hipFunction_t function_named(const std::string& kernel) {
    hipFunction_t& function = functions_[kernel];
    if (function == nullptr) {
      PRIMTUNE_HIP(hipModuleGetFunction, &function, module_, kernel.c_str());
    }
    return function;
  }

  decltype(&hipStreamSynchronize) wait_ = PRIMTUNE_HIP_FUNCTION(hipStreamSynchronize);
  decltype(&hipModuleUnload) unload_ = PRIMTUNE_HIP_FUNCTION(hipModuleUnload);
  std::string image_; // HIP may read it until the first launch
  hipStream_t stream_;
  hipModule_t module_ = nullptr;
  std::map<std::string, hipFunction_t> functions_;
};

// The stream, the events and the flag last as long as the worker process.
class HipDevice final : public Device {
public:
  explicit HipDevice(int ordinal) : ordinal_(ordinal) {
    if (PRIMTUNE_HIP_FUNCTION(hipGetDeviceCount)(&visible_gpus_) != hipSuccess || visible_gpus_ == 0) {
      throw missing("no AMD GPU was found: HIP sees none. It needs the amdgpu driver, and access to /dev/kfd, which "
                    "the render group has");
    }
    require_ordinal(ordinal, visible_gpus_, rocm_platform());
    PRIMTUNE_HIP(hipSetDevice, ordinal);
    PRIMTUNE_HIP(hipGetDeviceProperties, &properties_, ordinal);
    PRIMTUNE_HIP(hipStreamCreateWithFlags, &stream_, hipStreamNonBlocking);
    // Only coherent memory shows the host's write to a kernel that is already running.
    PRIMTUNE_HIP(hipHostMalloc, &host_flag_, sizeof(int), hipHostMallocMapped | hipHostMallocCoherent);
    PRIMTUNE_HIP(hipHostGetDevicePointer, &device_flag_, host_flag_, 0);
  }

  DeviceInfo info() override {
    int driver = 0;
    PRIMTUNE_HIP(hipDriverGetVersion, &driver);
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    PRIMTUNE_HIP(hipMemGetInfo, &free_bytes, &total_bytes);
    hipUUID uuid{};
    PRIMTUNE_HIP(hipDeviceGetUuid, &uuid, ordinal_);
    const Arch arch = arch_of(properties_);
    const std::string name = static_cast<const char*>(properties_.name);
    // Without libdrm's table of names there is none, and models then differ by their compute units.
    return {.card = name.empty() ? fmt::format("{} with {} CUs", arch.name(), properties_.multiProcessorCount) : name,
            .uuid = fmt::format("{:02x}", fmt::join(std::bit_cast<std::array<unsigned char, sizeof(uuid)>>(uuid), "")),
            .driver = fmt::format("HIP {}", driver),
            .arch = arch,
            .free_bytes = free_bytes,
            .multiprocessors = properties_.multiProcessorCount,
            .ordinal = ordinal_,
            .visible_gpus = visible_gpus_};
  }

  Limits limits() override {
    return {last_level_bytes(properties_), properties_.multiProcessorCount, properties_.warpSize, arch_of(properties_)};
  }

  // The kernel driver lists the processes on all of the machine's GPUs together.
  int other_processes() override { return count_processes_outside_this_run("/sys/class/kfd/kfd/proc"); }

  DeviceMemory allocate(std::uint64_t bytes) override {
    void* memory = nullptr;
    const hipError_t status = PRIMTUNE_HIP_FUNCTION(hipMalloc)(&memory, bytes);
    if (status == hipErrorOutOfMemory) {
      // Else the library's next look at the last error would find this one.
      static_cast<void>(PRIMTUNE_HIP_FUNCTION(hipGetLastError)());
      return nullptr;
    }
    check_hip(status, "hipMalloc");
    const auto release = [wait = PRIMTUNE_HIP_FUNCTION(hipStreamSynchronize), free = PRIMTUNE_HIP_FUNCTION(hipFree),
                          stream = stream_](std::byte* pointer) {
      static_cast<void>(wait(stream));
      static_cast<void>(free(pointer));
    };
    return {static_cast<std::byte*>(memory), release};
  }

  std::unique_ptr<Module> load(const std::string& path) override { return std::make_unique<HipModule>(path, stream_); }

  Flag flag() override { return {static_cast<int*>(host_flag_), static_cast<int*>(device_flag_)}; }

  void fill(void* to, unsigned char value, std::uint64_t bytes) override {
    PRIMTUNE_HIP(hipMemsetD8Async, device_pointer(to), value, bytes, stream_);
  }

  void upload(void* to, const void* from, std::uint64_t bytes) override {
    PRIMTUNE_HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyHostToDevice, stream_);
    PRIMTUNE_HIP(hipStreamSynchronize, stream_);
  }

  void copy(void* to, const void* from, std::uint64_t bytes) override {
    PRIMTUNE_HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyDeviceToDevice, stream_);
  }

  void download(void* to, const void* from, std::uint64_t bytes) override {
    PRIMTUNE_HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyDeviceToHost, stream_);
    PRIMTUNE_HIP(hipStreamSynchronize, stream_);
  }

  void mark(std::size_t index) override {
    while (events_.size() <= index) {
      PRIMTUNE_HIP(hipEventCreateWithFlags, &events_.emplace_back(), hipEventDefault);
    }
    PRIMTUNE_HIP(hipEventRecord, events_[index], stream_);
  }

  std::int64_t nanoseconds_between(std::size_t first, std::size_t second) override {
    PRIMTUNE_HIP(hipEventSynchronize, events_.at(second));
    float milliseconds = 0;
    PRIMTUNE_HIP(hipEventElapsedTime, &milliseconds, events_.at(first), events_.at(second));
    return std::llround(static_cast<double>(milliseconds) * 1e6);
  }

  void* stream() override { return stream_; }

  void check_status(int status) override { check_hip(static_cast<hipError_t>(status), "the call to the library"); }

private:
  int ordinal_;
  int visible_gpus_ = 0;
  hipDeviceProp_t properties_{};
  hipStream_t stream_ = nullptr;
  void* host_flag_ = nullptr;
  void* device_flag_ = nullptr;
  std::vector<hipEvent_t> events_;
};

} // namespace

std::unique_ptr<Device> open_hip_device(int ordinal) { return std::make_unique<HipDevice>(ordinal); }

} // namespace primtune
