// A consumer library whose first call keeps the GPU busy for ten seconds. It ends by itself, so no card needs a reset.
#include "common/arguments.hpp"

#include <cstddef>

__global__ void keep_busy(unsigned long long span_ns) {
  const auto now_ns = [] {
    unsigned long long ns = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
  };
  for (const auto start_ns = now_ns(); now_ns() - start_ns < span_ns;) {
  }
}

extern "C" int primtune_call(int /*index*/, const primtune::OperationCall* /*call*/, void* storage, std::size_t* bytes,
                             void* stream) {
  static bool has_run = false;
  if (storage == nullptr) {
    *bytes = 256;
  } else if (!has_run) {
    has_run = true;
    unsigned long long span_ns = 10'000'000'000;
    void* argument = &span_ns;
    return cudaLaunchKernel(keep_busy, 1, 1, &argument, 0, static_cast<cudaStream_t>(stream));
  }
  return 0;
}
