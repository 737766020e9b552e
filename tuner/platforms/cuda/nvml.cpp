#include "platforms/cuda/nvml.hpp"

#include "base/shared_library.hpp"
#include "measure/neighbours.hpp"

namespace primtune {
namespace {

// Declared here because nvml.h is in a package that the smaller installations of the toolkit lack.
constexpr int nvml_success = 0;
struct NvmlProcess { // nvmlProcessInfo_v2_t
  unsigned id;
  unsigned long long used_bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};
using NvmlList = int(void* device, unsigned* count, NvmlProcess* processes);

struct Nvml {
  int (*find_device)(const char* uuid, void** device);
  NvmlList* list_compute;
  NvmlList* list_graphics;
};

std::optional<Nvml> load_nvml() {
  try {
    const SharedLibrary library("libnvidia-ml.so.1");
    if (library.find<int()>("nvmlInit_v2")() != nvml_success) {
      return std::nullopt;
    }
    return Nvml{library.find<int(const char*, void**)>("nvmlDeviceGetHandleByUUID"),
                library.find<NvmlList>("nvmlDeviceGetComputeRunningProcesses_v3"),
                library.find<NvmlList>("nvmlDeviceGetGraphicsRunningProcesses_v3")};
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<unsigned> listed_ids(NvmlList* list, void* device) {
  unsigned count = 256;
  // Twice the room, since the entry has had more fields in some drivers.
  std::vector<NvmlProcess> processes(std::size_t{2} * count);
  std::vector<unsigned> ids;
  if (list(device, &count, processes.data()) == nvml_success) {
    for (unsigned i = 0; i < count; ++i) {
      ids.push_back(processes.at(i).id);
    }
  }
  return ids;
}

} // namespace

int processes_listed_by_nvml(const std::string& uuid) {
  static const std::optional<Nvml> nvml = load_nvml();
  if (!nvml) {
    return 0;
  }
  for (const char* kind : {"GPU", "MIG"}) {
    const std::string name = fmt::format("{}-{}-{}-{}-{}-{}", kind, uuid.substr(0, 8), uuid.substr(8, 4),
                                         uuid.substr(12, 4), uuid.substr(16, 4), uuid.substr(20));
    void* device = nullptr;
    if (nvml->find_device(name.c_str(), &device) == nvml_success) {
      return count_other_processes(listed_ids(nvml->list_compute, device), listed_ids(nvml->list_graphics, device));
    }
  }
  return 0;
}

} // namespace primtune
