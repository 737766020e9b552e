// A consumer of CUB's public API, built by nvcc as a shared library that the measuring worker calls.
// The including source defines primtune::calls first.
#pragma once

#include "library.cuh"

extern "C" __attribute__((visibility("default"))) int primtune_call(int index, const primtune::Call* call,
                                                                    void* storage, size_t* bytes, void* stream) {
  const auto function = primtune::calls.at(index);
  return function(*call, storage, *bytes, static_cast<cudaStream_t>(stream));
}
