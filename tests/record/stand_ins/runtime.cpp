// A CUDA runtime on the made-up driver, for programs that nvcc built with --no-compress. No kernel runs, and each takes
// a time that grows with its blocks. It prints each launch that is given managed memory, which is for a program's
// outputs, or twice the same pinned memory, which is for its calls in place. The nth kernel of primtune's that any run
// launches has the fault that the nth letter of MADE_UP_FAULTS names: w gives a wrong output, c crashes, h hangs, and k
// ends primtune as Ctrl-C would.
#include "record/stand_ins/gpu.hpp"

#include <cuda_runtime_api.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

namespace primtune::made_up {
namespace {

std::map<const void*, Kernel>& registered() {
  static auto* const kernels = new std::map<const void*, Kernel>;
  return *kernels;
}

std::set<void*> outputs;
std::set<void*> in_place;
cudaLaunchConfig_t configured;

// Each is in the PTX as ".param .u64 NAME" or ".param .align 8 .b8 NAME[24]".
std::vector<std::size_t> parameter_bytes_of(const std::string& kernel) {
  static const std::string program = (std::ostringstream() << std::ifstream("/proc/self/exe").rdbuf()).str();
  const std::size_t begin = program.find(".entry " + kernel + "(");
  std::istringstream lines(program.substr(begin, program.find(')', begin) - begin));
  std::vector<std::size_t> all;
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t bracket = line.find('['); bracket != std::string::npos) {
      all.push_back(std::stoul(line.substr(bracket + 1)));
    } else if (line.find(".param") != std::string::npos) {
      all.push_back(std::stoul(line.substr(line.find_first_of("0123456789"))) / 8);
    }
  }
  return all;
}

std::vector<void*> arguments_among(const std::set<void*>& allocations, const Node& node) {
  std::vector<void*> found;
  for (std::size_t at = 0; at < node.packed.size(); at += sizeof(void*)) {
    void* word = nullptr;
    std::memcpy(static_cast<void*>(&word), &node.packed[at], sizeof word);
    found.insert(found.end(), allocations.count(word), word);
  }
  return found;
}

bool is_tuned(const Node& node) {
  return node.kernel.name.find("rowILi900E") != std::string::npos ||
         node.kernel.name.starts_with("_ZN8primtune6native");
}

void strike(const Node& node) {
  const char* const faults = std::getenv("MADE_UP_FAULTS");
  if (faults == nullptr || !is_tuned(node)) {
    return;
  }
  std::ifstream seen("kernels-seen");
  std::size_t place = 0;
  for (std::string name; std::getline(seen, name) && name != node.kernel.name;) {
    ++place;
  }
  if (!seen) {
    std::ofstream("kernels-seen", std::ios::app) << node.kernel.name << '\n';
  }
  const char fault = place < std::strlen(faults) ? faults[place] : '-';
  if (fault == 'w') {
    *static_cast<char*>(arguments_among(gpu().scratch, node).at(0)) = 0;
  } else if (fault == 'c' || fault == 'h') {
    gpu().state = fault == 'c' ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_ERROR_NOT_READY;
  } else if (fault == 'k') {
    kill(getppid(), SIGINT);
    pause();
  }
}

cudaError_t launch_kernel(const void* function, dim3 grid, void** arguments, cudaStream_t stream) {
  Kernel& kernel = registered().at(function);
  if (kernel.parameter_bytes.empty()) {
    kernel.parameter_bytes = parameter_bytes_of(kernel.name);
  }
  // Records name their kernels until the very end.
  Node& node = *new Node{kernel, grid.x, 2000 + (50ULL * grid.x)};
  node.packed.resize(kernel.offset_of(kernel.parameter_bytes.size()));
  for (const std::size_t bytes : kernel.parameter_bytes) {
    const void* const argument = arguments[node.each.size()];
    node.each.push_back(std::memcpy(&node.packed[kernel.offset_of(node.each.size())], argument, bytes));
  }
  const cuLaunchKernel_params given{.f = reinterpret_cast<CUfunction>(&node.kernel),
                                    .gridDimX = grid.x,
                                    .hStream = stream,
                                    .kernelParams = node.each.data()};
  driver_call(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, "cuLaunchKernel", &given, kernel.name.c_str(),
              [&](std::uint32_t id) {
                if (gpu().graphs_in_capture.contains(stream)) {
                  gpu().graphs_in_capture.at(stream)->push_back(&node);
                  return CUDA_SUCCESS;
                }
                if (!arguments_among(outputs, node).empty() || arguments_among(in_place, node).size() > 1) {
                  std::cout << "writes " << (is_tuned(node) ? "tuned" : "stock") << '\n' << std::flush;
                }
                strike(node);
                gpu().clock_ns += node.nanoseconds;
                add_kernel_record(node, id, 0);
                return CUDA_SUCCESS;
              });
  return cudaSuccess;
}

template <class T> cudaError_t answer(T* result, T value) {
  static const CUresult started = cuInit(0);
  *result = value;
  return started == CUDA_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): these are what nvcc's host code calls
extern "C" {

void** __cudaRegisterFatBinary(void* /*binary*/) { return nullptr; }
void __cudaRegisterFatBinaryEnd(void** /*binary*/) {}
void __cudaUnregisterFatBinary(void** /*binary*/) {}
char __cudaInitModule(void** /*binary*/) { return 0; }
void __cudaRegisterVar() {}
void __cudaRegisterFunction(void** /*binary*/, const void* kernel, const char* name) { registered()[kernel] = {name}; }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  configured = {grid, block, shared, stream};
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* /*block*/, size_t* /*shared*/, cudaStream_t* stream) {
  *grid = configured.gridDim;
  return answer(stream, configured.stream);
}
cudaError_t __cudaGetKernel(const void** handle, const void* kernel) { return answer(handle, kernel); }
cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 /*block*/, void** arguments, size_t /*shared*/,
                               cudaStream_t stream) {
  return launch_kernel(kernel, grid, arguments, stream);
}
// NOLINTEND(bugprone-reserved-identifier)

// CUDA 12's host code calls this one.
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 /*block*/, void** arguments, size_t /*shared*/,
                             cudaStream_t stream) {
  return launch_kernel(kernel, grid, arguments, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return launch_kernel(kernel, config->gridDim, arguments, config->stream);
}

// With MADE_UP_CAPTURE, every stream says that it is being captured.
cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
  return answer(status, std::getenv("MADE_UP_CAPTURE") != nullptr ? cudaStreamCaptureStatusActive
                                                                  : cudaStreamCaptureStatusNone);
}

cudaError_t cudaMalloc(void** memory, size_t bytes) { return answer(memory, std::calloc(bytes, 1)); }
cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned /*flags*/) {
  return answer(memory, *outputs.insert(std::calloc(bytes, 1)).first);
}
cudaError_t cudaMallocHost(void** memory, size_t bytes) {
  return answer(memory, *in_place.insert(std::calloc(bytes, 1)).first);
}
cudaError_t cudaFree(void* /*memory*/) { return cudaSuccess; }
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t /*stream*/) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaSetDevice(int /*device*/) { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t /*error*/) { return "an error"; }
const char* cudaGetErrorString(cudaError_t /*error*/) { return "an error"; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
  return answer(attributes, {.ptxVersion = 90});
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  return answer(value, attribute == cudaDevAttrMultiProcessorCount ? 132 : 65535);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* /*kernel*/, int threads,
                                                                   size_t /*shared*/, unsigned /*flags*/) {
  return answer(blocks, 2048 / threads);
}
}

} // namespace primtune::made_up
