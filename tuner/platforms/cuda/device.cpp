#include "platforms/cuda/captured_calls.hpp"
#include "platforms/cuda/driver.hpp"
#include "platforms/cuda/nvml.hpp"
#include "platforms/cuda/platform.hpp"

#include <bit>

namespace primtune {
namespace {

CUdeviceptr address(const void* pointer) { return std::bit_cast<CUdeviceptr>(pointer); }

class CudaModule final : public Module {
public:
  CudaModule(const std::string& path, CUstream stream) : stream_(stream) {
    PRIMTUNE_CUDA(cuModuleLoadData, &module_, read_file(path).data());
  }
  ~CudaModule() override { unload_(module_); }

  void launch(const std::string& kernel, Grid grid, std::span<void*> arguments) override {
    CUfunction function = function_named(kernel);
    const auto blocks = static_cast<unsigned>(grid.blocks);
    const auto threads = static_cast<unsigned>(grid.threads);
    if (grid.start == Start::after_the_last) {
      PRIMTUNE_CUDA(cuLaunchKernel, function, blocks, 1, 1, threads, 1, 1, 0, stream_, arguments.data(), nullptr);
      return;
    }
    CUlaunchAttribute attribute{};
    if (grid.start == Start::as_one_cluster) {
      attribute.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
      attribute.value.clusterDim = {blocks, 1, 1};
    } else {
      attribute.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
      attribute.value.programmaticStreamSerializationAllowed = 1;
    }
    const CUlaunchConfig config{blocks, 1, 1, threads, 1, 1, 0, stream_, &attribute, 1};
    PRIMTUNE_CUDA(cuLaunchKernelEx, &config, function, arguments.data(), nullptr);
  }

  void set_global(const std::string& name, std::span<const int> values) override {
    CUdeviceptr global = 0;
    PRIMTUNE_CUDA(cuModuleGetGlobal, &global, nullptr, module_, name.c_str());
    PRIMTUNE_CUDA(cuMemcpyHtoDAsync, global, values.data(), values.size_bytes(), stream_);
  }

  int resident_blocks(const std::string& kernel, int threads) override {
    int blocks = 0;
    PRIMTUNE_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function_named(kernel), threads, 0);
    return blocks;
  }

private:
  CUfunction function_named(const std::string& kernel) {
    CUfunction& function = functions_[kernel];
    if (function == nullptr) {
      PRIMTUNE_CUDA(cuModuleGetFunction, &function, module_, kernel.c_str());
    }
    return function;
  }

  decltype(&cuModuleUnload) unload_ = PRIMTUNE_DRIVER(cuModuleUnload);
  CUstream stream_;
  CUmodule module_ = nullptr;
  std::map<std::string, CUfunction> functions_;
};

// It uses the primary context, which consumer libraries share through the runtime. That context owns the stream, the
// events and the flag, and it lasts as long as the worker process.
class CudaDevice final : public Device {
public:
  explicit CudaDevice(int ordinal) : ordinal_(ordinal) {
    PRIMTUNE_CUDA(cuInit, 0);
    // The newest of the functions used here. A driver that lacks it is refused now, and not at the first timing.
    PRIMTUNE_DRIVER_WITH(cuEventElapsedTime);
    PRIMTUNE_CUDA(cuDeviceGetCount, &visible_gpus_);
    require_ordinal(ordinal, visible_gpus_, cuda_platform());
    PRIMTUNE_CUDA(cuDeviceGet, &device_, ordinal);
    CUcontext context = nullptr;
    PRIMTUNE_CUDA(cuDevicePrimaryCtxRetain, &context, device_);
    PRIMTUNE_CUDA(cuCtxSetCurrent, context);
    PRIMTUNE_CUDA(cuStreamCreate, &stream_, CU_STREAM_NON_BLOCKING);
    PRIMTUNE_CUDA(cuMemHostAlloc, &host_flag_, sizeof(int), CU_MEMHOSTALLOC_DEVICEMAP);
    PRIMTUNE_CUDA(cuMemHostGetDevicePointer, &device_flag_, host_flag_, 0);
  }

  DeviceInfo info() override {
    std::array<char, 256> name{};
    PRIMTUNE_CUDA(cuDeviceGetName, name.data(), static_cast<int>(name.size()), device_);
    int driver = 0;
    PRIMTUNE_CUDA(cuDriverGetVersion, &driver);
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    PRIMTUNE_CUDA(cuMemGetInfo, &free_bytes, &total_bytes);
    return {.card = name.data(),
            .uuid = uuid(),
            .driver = fmt::format("CUDA {}.{}", driver / 1000, driver % 1000 / 10),
            .arch = limits().arch,
            .free_bytes = free_bytes,
            .multiprocessors = limits().multiprocessors,
            .ordinal = ordinal_,
            .visible_gpus = visible_gpus_};
  }

  Limits limits() override {
    return {static_cast<std::uint64_t>(attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)),
            attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
            {(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10) +
             attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)}};
  }

  int other_processes() override { return processes_listed_by_nvml(uuid()); }

  DeviceMemory allocate(std::uint64_t bytes) override {
    CUdeviceptr memory = 0;
    const CUresult status = PRIMTUNE_DRIVER(cuMemAlloc)(&memory, bytes);
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
      return nullptr;
    }
    check_cuda(status, "cuMemAlloc");
    const auto release = [wait = PRIMTUNE_DRIVER(cuStreamSynchronize), free = PRIMTUNE_DRIVER(cuMemFree),
                          stream = stream_](std::byte* pointer) {
      wait(stream);
      free(address(pointer));
    };
    return {std::bit_cast<std::byte*>(memory), release};
  }

  std::unique_ptr<Module> load(const std::string& path) override { return std::make_unique<CudaModule>(path, stream_); }

  Flag flag() override { return {static_cast<int*>(host_flag_), std::bit_cast<int*>(device_flag_)}; }

  void fill(void* to, unsigned char value, std::uint64_t bytes) override {
    PRIMTUNE_CUDA(cuMemsetD8Async, address(to), value, bytes, stream_);
  }

  void upload(void* to, const void* from, std::uint64_t bytes) override {
    PRIMTUNE_CUDA(cuMemcpyHtoDAsync, address(to), from, bytes, stream_);
    PRIMTUNE_CUDA(cuStreamSynchronize, stream_);
  }

  void copy(void* to, const void* from, std::uint64_t bytes) override {
    PRIMTUNE_CUDA(cuMemcpyDtoDAsync, address(to), address(from), bytes, stream_);
  }

  void download(void* to, const void* from, std::uint64_t bytes) override {
    PRIMTUNE_CUDA(cuMemcpyDtoHAsync, to, address(from), bytes, stream_);
    PRIMTUNE_CUDA(cuStreamSynchronize, stream_);
  }

  void mark(std::size_t index) override {
    while (events_.size() <= index) {
      PRIMTUNE_CUDA(cuEventCreate, &events_.emplace_back(), CU_EVENT_DEFAULT);
    }
    PRIMTUNE_CUDA(cuEventRecord, events_[index], stream_);
  }

  std::int64_t nanoseconds_between(std::size_t first, std::size_t second) override {
    PRIMTUNE_CUDA(cuEventSynchronize, events_.at(second));
    float milliseconds = 0;
    PRIMTUNE_CUDA(cuEventElapsedTime, &milliseconds, events_.at(first), events_.at(second));
    return std::llround(static_cast<double>(milliseconds) * 1e6);
  }

  void* stream() override { return stream_; }

  // The runtime's codes for faults in kernels are the driver's.
  void check_status(int status) override { check_cuda(static_cast<CUresult>(status), "the call to CUB"); }

  std::optional<std::string> launches_of(const std::string& library, const std::function<void()>& call) override {
    return captured_calls_.launches_of(library, limits().arch, stream_, call);
  }

private:
  [[nodiscard]] std::string uuid() const {
    CUuuid bytes{};
    PRIMTUNE_CUDA(cuDeviceGetUuid, &bytes, device_);
    return fmt::format("{:02x}", fmt::join(std::bit_cast<std::array<unsigned char, sizeof(bytes)>>(bytes), ""));
  }

  [[nodiscard]] int attribute(CUdevice_attribute which) const {
    int value = 0;
    PRIMTUNE_CUDA(cuDeviceGetAttribute, &value, which, device_);
    return value;
  }

  int ordinal_;
  int visible_gpus_ = 0;
  CUdevice device_ = 0;
  CUstream stream_ = nullptr;
  void* host_flag_ = nullptr;
  CUdeviceptr device_flag_ = 0;
  std::vector<CUevent> events_;
  CapturedCalls captured_calls_;
};

} // namespace

std::unique_ptr<Device> open_cuda_device(int ordinal) { return std::make_unique<CudaDevice>(ordinal); }

} // namespace primtune
