#include "platforms/cuda/injected/libraries.hpp"

#include "platforms/cuda/recording/variables.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace primtune::injected {
namespace {

// In these versions the records begin with the fields that are read here.
constexpr std::array cupti_names{"libcupti.so.13", "libcupti.so.12"};

// Two copies in one process would get in each other's way, so one that the program has loaded comes first.
void* open_cupti() {
  const char* const directory = std::getenv(cupti_directory_variable);
  const std::string in_toolkit = directory == nullptr || *directory == '\0' ? "" : std::string(directory) + "/";
  for (const auto& [prefix, flags] : {std::pair<std::string, int>{"", RTLD_NOLOAD}, {in_toolkit, 0}, {"", 0}}) {
    for (const char* name : cupti_names) {
      if (void* library = dlopen((prefix + name).c_str(), RTLD_NOW | flags)) {
        return library;
      }
    }
  }
  throw std::runtime_error("CUPTI (libcupti.so.13 or .12) was not found. Install it with the CUDA Toolkit and set "
                           "CUDA_HOME, or add its directory to LD_LIBRARY_PATH.");
}

template <class Function> void bind(Function*& function, void* library, const char* name) {
  function = library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, name));
  if (function == nullptr) {
    throw std::runtime_error(std::string(name) + " is missing. Install a driver and a CUPTI for CUDA 12.4 or later.");
  }
}

} // namespace

Cupti::Cupti() {
  void* const library = open_cupti();
  bind(result_string, library, "cuptiGetResultString");
  bind(subscribe, library, "cuptiSubscribe");
  bind(enable_callback, library, "cuptiEnableCallback");
  bind(register_buffer_callbacks, library, "cuptiActivityRegisterCallbacks");
  bind(enable_activity, library, "cuptiActivityEnable");
  bind(next_record, library, "cuptiActivityGetNextRecord");
  bind(dropped_records, library, "cuptiActivityGetNumDroppedRecords");
  bind(flush, library, "cuptiActivityFlushAll");
}

void Cupti::check(CUptiResult result) const {
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw std::runtime_error("another profiler or a debugger is attached, and CUPTI serves only one. Run the program "
                             "without Nsight, cuda-gdb, compute-sanitizer and torch.profiler.");
  }
  if (result != CUPTI_SUCCESS) {
    const char* name = "an unknown error";
    result_string(result, &name);
    throw std::runtime_error(std::string("CUPTI failed with ") + name +
                             ". Use a CUPTI that supports this GPU and its driver, and that may trace it.");
  }
}

Driver::Driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  bind(function_parameter, library, "cuFuncGetParamInfo");
  bind(kernel_parameter, library, "cuKernelGetParamInfo");
  bind(function_name, library, "cuFuncGetName");
  bind(kernel_name, library, "cuKernelGetName");
  bind(graph_nodes, library, "cuGraphGetNodes");
  bind(node_type, library, "cuGraphNodeGetType");
  bind(kernel_of_node, library, "cuGraphKernelNodeGetParams_v2");
  bind(graph_of_node, library, "cuGraphChildGraphNodeGetGraph");
  bind(is_capturing, library, "cuStreamIsCapturing");
  bind(exchange_capture_mode, library, "cuThreadExchangeStreamCaptureMode");
  bind(pin, library, "cuMemHostRegister_v2");
  bind(copy_to_host, library, "cuMemcpyDtoHAsync_v2");
}

TrialDriver::TrialDriver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  bind(error_name, library, "cuGetErrorName");
  bind(current_device, library, "cuCtxGetDevice");
  bind(attribute, library, "cuDeviceGetAttribute");
  bind(allocate, library, "cuMemAlloc_v2");
  bind(release, library, "cuMemFree_v2");
  bind(fill, library, "cuMemsetD8Async");
  bind(copy_to_host, library, "cuMemcpyDtoHAsync_v2");
  bind(create_stream, library, "cuStreamCreate");
  bind(destroy_stream, library, "cuStreamDestroy_v2");
  bind(query_stream, library, "cuStreamQuery");
  bind(begin_capture, library, "cuStreamBeginCapture_v2");
  bind(end_capture, library, "cuStreamEndCapture");
  bind(destroy_graph, library, "cuGraphDestroy");
  bind(create_event, library, "cuEventCreate");
  bind(destroy_event, library, "cuEventDestroy_v2");
  bind(record_event, library, "cuEventRecord");
  bind(elapsed, library, "cuEventElapsedTime");
}

} // namespace primtune::injected
