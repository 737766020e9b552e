// The functions of CUPTI and of the driver, from the copies that the recorded process uses.
#pragma once

#include <cupti.h>

namespace primtune::injected {

// Both constructors throw a runtime_error with the cause and the remedy.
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

} // namespace primtune::injected
