// The rest of the made-up libcuda.so.1: what trials ask of it. MADE_UP_MEMORY is the most that one allocation gets.
#include "record/stand_ins/gpu.hpp"

#include <bit>
#include <cstdlib>
#include <cstring>

namespace made_up = primtune::made_up;

CUresult cuGetErrorName(CUresult /*error*/, const char** name) {
  *name = "CUDA_ERROR_MADE_UP";
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
  *device = 0;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute /*attribute*/, CUdevice /*device*/) {
  *value = 4096;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* memory, std::size_t bytes) {
  if (const char* const most = std::getenv("MADE_UP_MEMORY"); most != nullptr && bytes > std::stoul(most)) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  *memory = std::bit_cast<CUdeviceptr>(*made_up::gpu().scratch.insert(std::malloc(bytes)).first);
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr memory) {
  made_up::gpu().scratch.erase(std::bit_cast<void*>(memory));
  std::free(std::bit_cast<void*>(memory));
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr memory, unsigned char value, std::size_t bytes, CUstream /*stream*/) {
  std::memset(std::bit_cast<void*>(memory), value, bytes);
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) {
  *stream = reinterpret_cast<CUstream>(new char);
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
  delete reinterpret_cast<char*>(stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream /*stream*/) {
  made_up::hand_over_records();
  return made_up::gpu().state;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode /*mode*/) {
  made_up::gpu().graphs_in_capture[stream] = new made_up::Graph;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  *graph = reinterpret_cast<CUgraph>(made_up::gpu().graphs_in_capture.extract(stream).mapped());
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  delete reinterpret_cast<made_up::Graph*>(graph);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned /*flags*/) {
  *event = reinterpret_cast<CUevent>(new std::uint64_t);
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  delete reinterpret_cast<std::uint64_t*>(event);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream /*stream*/) {
  *reinterpret_cast<std::uint64_t*>(event) = made_up::gpu().clock_ns;
  return CUDA_SUCCESS;
}

// CUDA 13 gives the name to a second version, and the library asks for the first, which every driver has.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  *milliseconds =
      static_cast<float>(*reinterpret_cast<std::uint64_t*>(end) - *reinterpret_cast<std::uint64_t*>(start)) / 1e6F;
  return CUDA_SUCCESS;
}
