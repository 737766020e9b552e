// For programs that run on logging_runtime.cpp, which prints each launch in place of making it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <string>

// Nothing reads or writes through these.
template <class T> T* of() {
  alignas(256) static unsigned char memory[256]; // NOLINT(modernize-avoid-c-arrays)
  return reinterpret_cast<T*>(memory);
}

// More than one tile of any policy.
constexpr int many = 1 << 20;

// Streams that the runtime tells apart: one that is being captured, and one of a context with no room for a cluster.
inline cudaStream_t captured_stream() { return of<CUstream_st>(); }
inline cudaStream_t narrow_stream() { return reinterpret_cast<cudaStream_t>(of<char>()); }

// Names the launches that follow, and makes a call as CUB asks: once for the size of its storage, and once with it.
// The size, which it prints and returns, is what the call gets unless another is `given`.
template <class Call> size_t make(const std::string& name, Call call, size_t given = 0) {
  std::printf("call %s\n", name.c_str());
  size_t bytes = 0;
  const bool has_size = call(nullptr, bytes) == cudaSuccess;
  std::printf("size %zu\n", bytes);
  given = given == 0 ? bytes : given;
  if (!has_size || call(of<char>(), given) != cudaSuccess || cudaPeekAtLastError() != cudaSuccess) {
    std::printf("failed\n");
  }
  return bytes;
}

#define CALLING(FUNCTION, ...) [&](void* storage, size_t& bytes) { return FUNCTION(storage, bytes, __VA_ARGS__); }
#define CALL(NAME, ...) make(NAME, CALLING(__VA_ARGS__))
