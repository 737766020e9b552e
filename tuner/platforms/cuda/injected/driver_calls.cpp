#include "platforms/cuda/injected/driver_calls.hpp"

#include <pthread.h>

#include <bit>
#include <cstring>
#include <string_view>

#define PRIMTUNE_ID(NAME) CUPTI_DRIVER_TRACE_CBID_##NAME

namespace primtune::injected {
namespace {

thread_local bool is_sampling = false;

// The variants of a function have parameters that begin alike, so one struct serves for them all.
template <class Parameters> const Parameters& given_to(const CUpti_CallbackData& call) {
  return *static_cast<const Parameters*>(call.functionParams);
}

// In a program that is built for a default stream in each thread, the null stream means that one.
CUstream stream_of(const CUpti_CallbackData& call, CUstream given) {
  return given == nullptr && std::string_view(call.functionName).ends_with("_ptsz") ? CU_STREAM_PER_THREAD : given;
}

// CUPTI can look a name up only within a context.
const char* name_in(const CUpti_CallbackData& call) { return call.context == nullptr ? nullptr : call.symbolName; }

// Unlike a thread_local, this is still there in the main thread's exit handlers.
LaunchSequence& this_threads_launches() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* sequence) { delete static_cast<LaunchSequence*>(sequence); });
    return made;
  }();
  if (pthread_getspecific(key) == nullptr) {
    pthread_setspecific(key, new LaunchSequence);
  }
  return *static_cast<LaunchSequence*>(pthread_getspecific(key));
}

} // namespace

void DriverCalls::launch(const KernelLaunch& given, CUstream stream, std::uint32_t id) {
  Kernel* const kernel = process_.watched_kernel(given);
  if (kernel == nullptr) {
    return;
  }
  const Arguments arguments = given.arguments();
  std::unique_lock lock(process_.mutex);
  const Launch launch = this_threads_launches().add(*kernel, arguments);
  std::function<void()> use_sample;
  if (kernel->plan.element_bytes != 0 && !is_capturing()) {
    lock.unlock();
    is_sampling = true;
    use_sample = sampler_.sample(launch, arguments, stream, id);
    is_sampling = false;
    lock.lock();
  }
  process_.tally.expect(id, std::make_shared<const std::vector<Launch>>(1, launch), std::move(use_sample));
}

void DriverCalls::add_launch_steps(std::map<CUpti_CallbackId, Steps>& steps) {
  const Step finish = [](DriverCalls& self, const CUpti_CallbackData& call) {
    self.launches_ += self.is_capturing() ? 0 : 1;
    is_sampling = true;
    self.sampler_.finish_launch(call.correlationId);
    is_sampling = false;
  };
  steps[PRIMTUNE_ID(cuLaunchKernel)] = steps[PRIMTUNE_ID(cuLaunchKernel_ptsz)] = {
      [](DriverCalls& self, const CUpti_CallbackData& call) {
        const auto& given = given_to<cuLaunchKernel_params>(call);
        self.launch({name_in(call), given.f, given.gridDimX, given.kernelParams, given.extra},
                    stream_of(call, given.hStream), call.correlationId);
      },
      finish};
  steps[PRIMTUNE_ID(cuLaunchKernelEx)] = steps[PRIMTUNE_ID(cuLaunchKernelEx_ptsz)] = {
      [](DriverCalls& self, const CUpti_CallbackData& call) {
        if (const auto& given = given_to<cuLaunchKernelEx_params>(call); given.config != nullptr) {
          self.launch({name_in(call), given.f, given.config->gridDimX, given.kernelParams, given.extra},
                      stream_of(call, given.config->hStream), call.correlationId);
        }
      },
      finish};
  // A sample's copy has either an id of its own, which this learns, or that of the launch within which it is made.
  steps[PRIMTUNE_ID(cuMemcpyDtoHAsync_v2)].before = [](DriverCalls& self, const CUpti_CallbackData& call) {
    if (is_sampling) {
      const std::scoped_lock lock(self.process_.mutex);
      self.process_.sampling_ids.insert(call.correlationId);
    }
  };
  for (const auto id : {PRIMTUNE_ID(cuCtxDestroy_v2), PRIMTUNE_ID(cuDevicePrimaryCtxReset),
                        PRIMTUNE_ID(cuDevicePrimaryCtxReset_v2), PRIMTUNE_ID(cuDevicePrimaryCtxRelease_v2)}) {
    steps[id] = {[](DriverCalls& self, const CUpti_CallbackData& /*call*/) { self.process_.cupti.flush(0); },
                 [](DriverCalls& self, const CUpti_CallbackData& /*call*/) { self.sampler_.forget_pinning(); }};
  }
}

void DriverCalls::add_graph_steps(std::map<CUpti_CallbackId, Steps>& steps) {
  for (const auto id : {PRIMTUNE_ID(cuStreamBeginCapture), PRIMTUNE_ID(cuStreamBeginCapture_ptsz),
                        PRIMTUNE_ID(cuStreamBeginCapture_v2), PRIMTUNE_ID(cuStreamBeginCapture_v2_ptsz),
                        PRIMTUNE_ID(cuStreamBeginCaptureToGraph), PRIMTUNE_ID(cuStreamBeginCaptureToGraph_ptsz)}) {
    steps[id].after = [](DriverCalls& self, const CUpti_CallbackData& /*call*/) { ++self.captures_; };
  }
  // A capture that has been spoilt ends with an error, so this step cannot wait for a success.
  steps[PRIMTUNE_ID(cuStreamEndCapture)] =
      steps[PRIMTUNE_ID(cuStreamEndCapture_ptsz)] = {[](DriverCalls& self, const CUpti_CallbackData& /*call*/) {
        if (--self.captures_ < 0) {
          ++self.captures_;
        }
      }};
  for (const auto id :
       {PRIMTUNE_ID(cuGraphInstantiate), PRIMTUNE_ID(cuGraphInstantiate_v2), PRIMTUNE_ID(cuGraphInstantiateWithFlags),
        PRIMTUNE_ID(cuGraphInstantiateWithParams), PRIMTUNE_ID(cuGraphInstantiateWithParams_ptsz)}) {
    steps[id].after = [](DriverCalls& self, const CUpti_CallbackData& call) {
      const auto& given = given_to<cuGraphInstantiateWithFlags_params>(call);
      self.graphs_.instantiate(*given.phGraphExec, given.hGraph);
    };
  }
  steps[PRIMTUNE_ID(cuGraphExecUpdate)] =
      steps[PRIMTUNE_ID(cuGraphExecUpdate_v2)] = {.after = [](DriverCalls& self, const CUpti_CallbackData& call) {
        const auto& given = given_to<cuGraphExecUpdate_v2_params>(call);
        self.graphs_.update(given.hGraphExec, given.hGraph);
      }};
  // The first version's parameters end before `kern`, and the generic ones are laid out as the second's.
  steps[PRIMTUNE_ID(cuGraphExecKernelNodeSetParams)].after = [](DriverCalls& self, const CUpti_CallbackData& call) {
    const auto& given = given_to<cuGraphExecKernelNodeSetParams_v2_params>(call);
    CUDA_KERNEL_NODE_PARAMS kernel{};
    std::memcpy(&kernel, given.nodeParams, sizeof(CUDA_KERNEL_NODE_PARAMS_v1));
    self.graphs_.update_node(given.hGraphExec, given.hNode, kernel);
  };
  steps[PRIMTUNE_ID(cuGraphExecKernelNodeSetParams_v2)].after = [](DriverCalls& self, const CUpti_CallbackData& call) {
    const auto& given = given_to<cuGraphExecKernelNodeSetParams_v2_params>(call);
    self.graphs_.update_node(given.hGraphExec, given.hNode, *given.nodeParams);
  };
  steps[PRIMTUNE_ID(cuGraphExecNodeSetParams)].after = [](DriverCalls& self, const CUpti_CallbackData& call) {
    const auto& given = given_to<cuGraphExecNodeSetParams_params>(call);
    if (given.nodeParams->type == CU_GRAPH_NODE_TYPE_KERNEL) {
      self.graphs_.update_node(given.hGraphExec, given.hNode,
                               std::bit_cast<CUDA_KERNEL_NODE_PARAMS>(given.nodeParams->kernel));
    } else if (given.nodeParams->type == CU_GRAPH_NODE_TYPE_GRAPH) {
      self.graphs_.forget(given.hGraphExec);
    }
  };
  steps[PRIMTUNE_ID(cuGraphExecDestroy)] =
      steps[PRIMTUNE_ID(cuGraphExecChildGraphNodeSetParams)] = {[](DriverCalls& self, const CUpti_CallbackData& call) {
        self.graphs_.forget(given_to<cuGraphExecDestroy_params>(call).hGraphExec);
      }};
  steps[PRIMTUNE_ID(cuGraphLaunch)] =
      steps[PRIMTUNE_ID(cuGraphLaunch_ptsz)] = {[](DriverCalls& self, const CUpti_CallbackData& call) {
        self.graphs_.replay(given_to<cuGraphLaunch_params>(call).hGraph, call.correlationId);
      }};
}

const std::map<CUpti_CallbackId, DriverCalls::Steps>& DriverCalls::steps() {
  // It is never destroyed, since other threads may go on launching while the process exits.
  static const auto* const all = [] {
    auto* steps = new std::map<CUpti_CallbackId, Steps>;
    add_launch_steps(*steps);
    add_graph_steps(*steps);
    return steps;
  }();
  return *all;
}

std::vector<CUpti_CallbackId> DriverCalls::followed() {
  std::vector<CUpti_CallbackId> ids;
  for (const auto& [id, unused] : steps()) {
    ids.push_back(id);
  }
  return ids;
}

void DriverCalls::handle(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  have_begun_.store(true, std::memory_order_relaxed);
  const auto [before, after] = steps().at(id);
  if (call.callbackSite == CUPTI_API_ENTER) {
    if (before != nullptr) {
      before(*this, call);
    }
  } else if (after != nullptr && *static_cast<const CUresult*>(call.functionReturnValue) == CUDA_SUCCESS) {
    after(*this, call);
  }
}

} // namespace primtune::injected
