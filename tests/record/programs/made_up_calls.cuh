// What the programs on the made-up runtime share. It tells their outputs by the kind of memory that those are in.
#pragma once

#include <cstdio>

inline constexpr int many = 1 << 20;

template <class T> T* input() {
  void* memory = nullptr;
  cudaMalloc(&memory, many * sizeof(T));
  return static_cast<T*>(memory);
}

template <class T> T* output() {
  void* memory = nullptr;
  cudaMallocManaged(&memory, many * sizeof(T));
  return static_cast<T*>(memory);
}

template <class T> T* in_place() {
  void* memory = nullptr;
  cudaMallocHost(&memory, many * sizeof(T));
  return static_cast<T*>(memory);
}

template <class Call> void make(const char* name, int times, Call call) {
  size_t bytes = 0;
  call(nullptr, bytes);
  void* storage = nullptr;
  cudaMalloc(&storage, bytes);
  for (int i = 0; i < times; ++i) {
    std::printf("%s\n", name);
    if (call(storage, bytes) != cudaSuccess) {
      std::printf("failed\n");
    }
  }
}

#define MAKE(NAME, TIMES, FUNCTION, ...)                                                                               \
  make(NAME, TIMES, [&](void* storage, size_t& bytes) { return FUNCTION(storage, bytes, __VA_ARGS__); })
