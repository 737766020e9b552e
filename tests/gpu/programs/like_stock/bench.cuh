// Runs a call on fresh inputs, and sums up all that a program could see of it.
#pragma once

#include "calls.hpp"

#include <cuda_runtime.h>

#include <stdexcept>

inline void require(cudaError_t error) {
  if (error != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorName(error));
  }
}

template <class T> T* allocated(std::size_t items) {
  T* memory = nullptr;
  require(cudaMalloc(&memory, items * sizeof(T)));
  return memory;
}

using Word = unsigned long long;

// Past the end of each input and output.
inline constexpr int watched_items = 1 << 16;

__device__ inline Word mixed(Word word) {
  word = (word ^ (word >> 31U)) * 0x9e3779b97f4a7c15U;
  return (word ^ (word >> 29U)) * 0xbf58476d1ce4e5b9U;
}

__device__ inline int first_index() { return static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x); }
__device__ inline int stride() { return static_cast<int>(gridDim.x * blockDim.x); }

template <class T> __device__ void put(Inputs<T> inputs, int i, int key, int value) {
  inputs.keys[i] = static_cast<T>(key);
  inputs.values[i] = static_cast<T>(value);
}

// It lets the next kernel start at once and writes late, so that one which does not wait for it reads other input.
__global__ void fill(Memory memory, int items, int seed) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  __nanosleep(20000);
#endif
  for (int i = first_index(); i < items + watched_items; i += stride()) {
    const int key = ((i + seed) / 5) + ((i + seed) / 17);
    const auto value = static_cast<int>(mixed(i + seed) >> 62U);
    put(memory.bytes, i, key, value);
    put(memory.ints, i, key, value);
    put(memory.floats, i, key, value);
    put(memory.longs, i, key, value);
    put(memory.doubles, i, key, value);
    memory.offsets[i] = min(i, most_items / segment_items) * segment_items;
    static_cast<long*>(memory.first_output)[i] = static_cast<long*>(memory.second_output)[i] = memory.count[i % 2] = -7;
  }
}

// Calls in place write to the inputs of ints.
__global__ void digest(Memory memory, int items, const unsigned char* past_storage, Word* total) {
  Word own = 0;
  for (int i = first_index(); i < items + watched_items; i += stride()) {
    Word word = mixed(i + static_cast<const long*>(memory.first_output)[i]);
    word = mixed(word + static_cast<const long*>(memory.second_output)[i]);
    word = mixed(mixed(word + memory.ints.keys[i]) + memory.ints.values[i]);
    own += mixed(mixed(word + memory.count[i % 2]) + past_storage[i % watched_items]);
  }
  atomicAdd(total, own);
}

class Bench {
public:
  static constexpr std::size_t plenty = std::size_t{80} << 20U;

  Bench() { require(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }

  [[nodiscard]] const Memory& memory() const { return memory_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  void use(cudaStream_t stream) { stream_ = stream; }

  // The storage ends where its block does, so its size decides its alignment.
  cudaError_t queue(const Call& call, int items, std::size_t bytes = plenty - 1) const {
    fill<<<blocks, threads, 0, stream_>>>(memory_, items, 0);
    return call.make(storage_ + plenty - bytes, bytes, items, stream_);
  }

  // `start` queues a call of `items`. The result is its status and a digest of the memory.
  template <class Start> std::string outcome(int items, Start start) const {
    fill<<<blocks, threads, 0, stream_>>>(memory_, items, 1);
    // What looks like finished tiles.
    require(cudaMemsetAsync(storage_, 2, plenty + watched_items, stream_));
    require(cudaMemsetAsync(total_, 0, sizeof(Word), stream_));
    const cudaError_t status = start();
    const cudaError_t left_behind = cudaGetLastError();
    if (status != cudaSuccess || left_behind != cudaSuccess) {
      return std::string("fails: ") + cudaGetErrorName(status) + ", then " + cudaGetErrorName(left_behind);
    }
    digest<<<blocks, threads, 0, stream_>>>(memory_, items, storage_ + plenty, total_);
    Word total = 0;
    require(cudaMemcpyAsync(&total, total_, sizeof(Word), cudaMemcpyDeviceToHost, stream_));
    require(cudaStreamSynchronize(stream_));
    return std::to_string(total);
  }

private:
  static constexpr int blocks = 64;
  static constexpr int threads = 512;
  static constexpr std::size_t room = most_items + watched_items;

  template <class T> static Inputs<T> inputs() { return {allocated<T>(room), allocated<T>(room)}; }

  Memory memory_{inputs<signed char>(), inputs<int>(),         inputs<float>(),
                 inputs<long>(),        inputs<double>(),      allocated<int>(room),
                 allocated<long>(room), allocated<long>(room), allocated<long>(2)};
  unsigned char* storage_ = allocated<unsigned char>(plenty + watched_items);
  Word* total_ = allocated<Word>(1);
  cudaStream_t stream_ = nullptr;
};
