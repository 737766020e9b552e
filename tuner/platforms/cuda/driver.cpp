#include "platforms/cuda/driver.hpp"

#include "measure/worker/device.hpp"

namespace primtune {

const SharedLibrary& cuda_driver() {
  static const SharedLibrary library = [] {
    try {
      return SharedLibrary("libcuda.so.1");
    } catch (const Error&) {
      throw missing("no GPU was found: the NVIDIA driver (libcuda.so.1) is not installed");
    }
  }();
  return library;
}

void check_cuda(CUresult status, const char* call, std::source_location where) {
  if (status == CUDA_SUCCESS) {
    return;
  }
  const char* text = nullptr;
  PRIMTUNE_DRIVER(cuGetErrorString)(status, &text);
  const std::string cause =
      fmt::format("{} (CUDA error {})", text != nullptr ? text : "failure", static_cast<int>(status));
  switch (status) {
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
    throw KernelFault(Outcome::crash, cause);
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    throw KernelFault(Outcome::pruned, cause);
  case CUDA_ERROR_LAUNCH_TIMEOUT:
    throw KernelFault(Outcome::timeout, cause);
  case CUDA_ERROR_NO_DEVICE:
  case CUDA_ERROR_STUB_LIBRARY:
    throw missing("no GPU was found: {}", cause);
  default:
    throw missing("{} failed at {}:{}: {}", call, fs::path(where.file_name()).filename().string(), where.line(), cause);
  }
}

} // namespace primtune
