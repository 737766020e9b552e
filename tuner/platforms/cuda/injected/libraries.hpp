// The functions of CUPTI and of the driver, from the copies that the recorded process uses.
#pragma once

#include <cupti.h>

namespace primtune::injected {

// The constructors throw a runtime_error with the cause and the remedy.
struct Cupti {
  Cupti();

  decltype(cuptiGetResultString)* result_string;
  decltype(cuptiSubscribe)* subscribe;
  decltype(cuptiEnableCallback)* enable_callback;
  decltype(cuptiActivityRegisterCallbacks)* register_buffer_callbacks;
  decltype(cuptiActivityEnable)* enable_activity;
  decltype(cuptiActivityGetNextRecord)* next_record;
  decltype(cuptiActivityGetNumDroppedRecords)* dropped_records;
  decltype(cuptiActivityFlushAll)* flush;

  void check(CUptiResult result) const;
};

struct Driver {
  Driver();

  decltype(cuFuncGetParamInfo)* function_parameter;
  decltype(cuKernelGetParamInfo)* kernel_parameter;
  decltype(cuFuncGetName)* function_name;
  decltype(cuKernelGetName)* kernel_name;
  decltype(cuGraphGetNodes)* graph_nodes;
  decltype(cuGraphNodeGetType)* node_type;
  decltype(cuGraphKernelNodeGetParams_v2)* kernel_of_node;
  decltype(cuGraphChildGraphNodeGetGraph)* graph_of_node;
  decltype(cuStreamIsCapturing)* is_capturing;
  decltype(cuThreadExchangeStreamCaptureMode)* exchange_capture_mode;
  decltype(cuMemHostRegister_v2)* pin;
  decltype(cuMemcpyDtoHAsync_v2)* copy_to_host;
};

// What trials need besides.
struct TrialDriver {
  TrialDriver();

  decltype(cuGetErrorName)* error_name;
  decltype(cuCtxGetDevice)* current_device;
  decltype(cuDeviceGetAttribute)* attribute;
  decltype(cuMemAlloc_v2)* allocate;
  decltype(cuMemFree_v2)* release;
  decltype(cuMemsetD8Async)* fill;
  decltype(cuMemcpyDtoHAsync_v2)* copy_to_host;
  decltype(cuStreamCreate)* create_stream;
  decltype(cuStreamDestroy_v2)* destroy_stream;
  decltype(cuStreamQuery)* query_stream;
  decltype(cuStreamBeginCapture_v2)* begin_capture;
  decltype(cuStreamEndCapture)* end_capture;
  decltype(cuGraphDestroy)* destroy_graph;
  decltype(cuEventCreate)* create_event;
  decltype(cuEventDestroy_v2)* destroy_event;
  decltype(cuEventRecord)* record_event;
  decltype(cuEventElapsedTime)* elapsed;
};

} // namespace primtune::injected
