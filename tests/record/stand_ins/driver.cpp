// A libcuda.so.1 with what the recording library asks of it. Device memory is the host's.
#include "record/stand_ins/gpu.hpp"

#include <dlfcn.h>

#include <cstring>

namespace primtune::made_up {
namespace {

thread_local std::uint32_t current_call = 0;

void add_record(const Record& record, CUpti_ActivityKind kind) {
  const std::scoped_lock lock(gpu().mutex);
  if (gpu().timed.contains(kind)) {
    gpu().records.push_back(record);
  }
  if (gpu().records.size() == 1000) {
    hand_over_records();
  }
}

CUresult describe(const void* handle, bool as_function, std::size_t parameter, std::size_t* offset,
                  std::size_t* bytes) {
  const auto& kernel = *static_cast<const Kernel*>(handle);
  if (kernel.is_function != as_function) {
    return CUDA_ERROR_INVALID_HANDLE;
  }
  if (parameter >= kernel.parameter_bytes.size()) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  *offset = kernel.offset_of(parameter);
  *bytes = kernel.parameter_bytes[parameter];
  return CUDA_SUCCESS;
}

CUresult name_of(const void* handle, bool as_function, const char** name) {
  const auto& kernel = *static_cast<const Kernel*>(handle);
  *name = kernel.is_function == as_function ? kernel.name.c_str() : nullptr;
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

} // namespace

Gpu& gpu() {
  static auto* const only = new Gpu;
  return *only;
}

void driver_call(CUpti_CallbackId id, const char* function, const void* parameters, const char* symbol,
                 const std::function<CUresult(std::uint32_t)>& work) {
  // The ids soon wrap around.
  static std::atomic<std::uint32_t> last_id = -5U;
  CUresult result = CUDA_SUCCESS;
  current_call = ++last_id;
  CUpti_CallbackData data{
      CUPTI_API_ENTER, function,    parameters, &result, symbol, reinterpret_cast<CUcontext>(&gpu()), 0,
      nullptr,         current_call};
  const auto tell = [&] {
    if (gpu().subscriber != nullptr && gpu().followed.contains(id)) {
      gpu().subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
    }
  };
  tell();
  result = work(data.correlationId);
  data.callbackSite = CUPTI_API_EXIT;
  tell();
}

void add_kernel_record(const Node& node, std::uint32_t id, std::uint32_t graph) {
  Record record{};
  record.kernel.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  record.kernel.start = 1000;
  // A kernel that takes no time stands for one that never ends.
  record.kernel.end = node.nanoseconds == 0 ? 0 : 1000 + node.nanoseconds;
  record.kernel.gridX = static_cast<int>(node.blocks);
  record.kernel.correlationId = id;
  record.kernel.name = node.kernel.name.c_str();
  record.kernel.graphId = graph;
  add_record(record, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
}

void add_copy_record(std::uint32_t id, std::uint64_t nanoseconds) {
  Record record{.copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY, .start = 1000, .end = 1000 + nanoseconds}};
  record.copy.correlationId = id;
  add_record(record, CUPTI_ACTIVITY_KIND_MEMCPY);
}

void hand_over_records() {
  const std::scoped_lock lock(gpu().mutex);
  for (const auto& copy : gpu().copies) {
    copy();
  }
  if (const std::size_t filled = gpu().records.size() * sizeof(Record); filled != 0) {
    std::uint8_t* buffer = nullptr;
    std::size_t bytes = 0;
    std::size_t most_records = 0;
    gpu().borrow(&buffer, &bytes, &most_records);
    std::memcpy(buffer, gpu().records.data(), std::min(bytes, filled));
    gpu().give_back(nullptr, 0, buffer, bytes, std::min(bytes, filled));
  }
  gpu().copies.clear();
  gpu().records.clear();
}

} // namespace primtune::made_up

namespace made_up = primtune::made_up;

CUresult cuInit(unsigned /*flags*/) {
  const char* const path = std::getenv("CUDA_INJECTION64_PATH");
  void* const library = path == nullptr ? nullptr : dlopen(path, RTLD_NOW);
  const bool is_fine = library == nullptr || reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))() == 1;
  return is_fine ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN;
}

CUresult cuFuncGetParamInfo(CUfunction function, std::size_t parameter, std::size_t* offset, std::size_t* bytes) {
  return made_up::describe(function, true, parameter, offset, bytes);
}

CUresult cuKernelGetParamInfo(CUkernel kernel, std::size_t parameter, std::size_t* offset, std::size_t* bytes) {
  return made_up::describe(kernel, false, parameter, offset, bytes);
}

CUresult cuFuncGetName(const char** name, CUfunction function) { return made_up::name_of(function, true, name); }

CUresult cuKernelGetName(const char** name, CUkernel kernel) { return made_up::name_of(kernel, false, name); }

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, std::size_t* count) {
  const auto& own = *reinterpret_cast<made_up::Graph*>(graph);
  *count = own.size();
  for (std::size_t i = 0; nodes != nullptr && i < own.size(); ++i) {
    nodes[i] = reinterpret_cast<CUgraphNode>(own[i]);
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  const bool has_child = reinterpret_cast<made_up::Node*>(node)->child != nullptr;
  *type = has_child ? CU_GRAPH_NODE_TYPE_GRAPH : CU_GRAPH_NODE_TYPE_KERNEL;
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters) {
  auto& own = *reinterpret_cast<made_up::Node*>(node);
  *parameters = {.gridDimX = own.blocks, .kernelParams = own.each.data()};
  if (own.kernel.is_function) {
    parameters->func = reinterpret_cast<CUfunction>(&own.kernel);
  } else {
    parameters->kern = reinterpret_cast<CUkernel>(&own.kernel);
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* graph) {
  *graph = reinterpret_cast<CUgraph>(reinterpret_cast<made_up::Node*>(node)->child);
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream /*stream*/, CUstreamCaptureStatus* status) {
  *status = made_up::gpu().captures == 0 ? CU_STREAM_CAPTURE_STATUS_NONE : CU_STREAM_CAPTURE_STATUS_ACTIVE;
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* /*mode*/) { return CUDA_SUCCESS; }

CUresult cuMemHostRegister(void* /*memory*/, std::size_t /*bytes*/, unsigned /*flags*/) {
  made_up::gpu().rules_broken += made_up::gpu().captures;
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  made_up::Gpu& gpu = made_up::gpu();
  const std::scoped_lock lock(gpu.mutex);
  gpu.rules_broken += gpu.captures;
  ++gpu.copies_made;
  gpu.last_copys_stream = stream;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver has addresses as integers
  gpu.copies.emplace_back([=] { std::memcpy(to, reinterpret_cast<const void*>(from), bytes); });
  made_up::add_copy_record(made_up::current_call, 5000);
  return CUDA_SUCCESS;
}
