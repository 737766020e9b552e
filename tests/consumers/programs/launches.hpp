// For programs that run on logging_runtime.cpp, which prints each launch in place of making it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>

// Nothing reads or writes through these.
template <class T> T* of() {
  alignas(256) static unsigned char memory[256]; // NOLINT(modernize-avoid-c-arrays)
  return reinterpret_cast<T*>(memory);
}

// More than one tile of any policy.
constexpr int many = 1 << 20;

// Names the launches that follow, and makes a call as CUB asks: once for the size of its storage, and once with it.
template <class Call> void make(const char* name, Call call) {
  std::printf("call %s\n", name);
  size_t bytes = 0;
  if (call(nullptr, bytes) != cudaSuccess || call(of<char>(), bytes) != cudaSuccess) {
    std::printf("failed\n");
  }
}

#define CALL(NAME, FUNCTION, ...)                                                                                      \
  make(NAME, [&](void* storage, size_t& bytes) { return FUNCTION(storage, bytes, __VA_ARGS__); })
