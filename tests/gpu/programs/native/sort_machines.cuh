// The ways to run a sort's cases on a GPU: the native kernels themselves, and CUB's two APIs.
#pragma once

#include "device_buffer.cuh"
#include "native/sort/cases.hpp"
#include "native/sort/launch.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda_fp16.h>

namespace primtune::native::sort::testing {

using native::testing::require;

struct OnAGpu {
  template <class T> using Buffer = native::testing::DeviceBuffer<T>;

  static constexpr bool takes_bits = true;
  static constexpr int most_tiles = 90;
  static constexpr int most_segments = 20000;
  static inline unsigned seeds = 60;

  template <class T> static std::vector<T> read(const T* array, std::size_t size) {
    std::vector<T> items(size);
    require(cudaMemcpy(items.data(), array, size * sizeof(T), cudaMemcpyDeviceToHost));
    return items;
  }

  // The storage is never written first, so that compute-sanitizer sees a read of what it held. A third of the calls are
  // captured, and replayed on what they left there if their input is still as it was.
  template <class Run> static void with_storage(const Request& request, bool may_capture, Run run) {
    const bool is_captured = may_capture && request.seed / 6 % 3 == 0;
    std::size_t bytes = 0;
    char* storage = nullptr;
    cudaStream_t stream = nullptr;
    require(cudaStreamCreate(&stream));
    require(run(nullptr, bytes, stream));
    require(cudaMalloc(&storage, bytes + (request.seed % 17)));
    require(is_captured ? cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) : cudaSuccess);
    require(run(storage + (request.seed % 17), bytes, stream));
    if (is_captured) {
      replay(stream, request.may_overwrite ? 1 : 2);
    }
    require(cudaStreamSynchronize(stream));
    require(cudaStreamDestroy(stream));
    require(cudaFree(storage));
  }

private:
  static void replay(cudaStream_t stream, int times) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    require(cudaStreamEndCapture(stream, &graph));
    require(cudaGraphInstantiate(&ready, graph, 0));
    for (int i = 0; i < times; ++i) {
      require(cudaGraphLaunch(ready, stream));
    }
    require(cudaGraphExecDestroy(ready));
    require(cudaGraphDestroy(graph));
  }
};

template <class Types> struct JobOnArrays {
  using Pairs = Types;

  const int* begins;
  const int* ends;
};

struct Alone : OnAGpu {
  template <class Policy, class Pairs> static std::size_t sort(const Request& request) {
    with_storage(request, true, [&](void* storage, std::size_t& bytes, cudaStream_t stream) {
      return sort::launch<__CUDA_ARCH_LIST__, Policy>(storage, bytes, JobOnArrays<Pairs>{request.begins, request.ends},
                                                      request.call(), !request.may_overwrite, stream,
                                                      request.seed % 5 == 0 ? 6 : any_launches);
    });
    return request.last_half();
  }
};

template <class Pairs> struct AsCubs;
template <int KeyBytes, Number Kind, int ValueBytes, bool IsDescending>
struct AsCubs<Pairs<KeyBytes, Kind, ValueBytes, IsDescending>> {
  using Word = WordOf<KeyBytes>::type;
  using Float = std::conditional_t<KeyBytes == 2, __half, std::conditional_t<KeyBytes == 4, float, double>>;
  using Key = std::conditional_t<Kind == Number::floating, Float,
                                 std::conditional_t<Kind == Number::natural, Word, std::make_signed_t<Word>>>;
  using Value = WordOf<ValueBytes>::type;

  // `sort` takes the stream, the storage, its size, and then the arrays as CUB's calls do.
  template <class Sort> static std::size_t run(const Request& request, bool may_capture, Sort sort) {
    cub::DoubleBuffer keys(static_cast<Key*>(request.keys[0]), static_cast<Key*>(request.keys[1]));
    cub::DoubleBuffer values(static_cast<Value*>(request.values[0]), static_cast<Value*>(request.values[1]));
    OnAGpu::with_storage(request, may_capture, [&](void* storage, std::size_t& bytes, cudaStream_t stream) {
      if constexpr (ValueBytes == 0) {
        return request.may_overwrite ? sort(stream, storage, bytes, keys)
                                     : sort(stream, storage, bytes, keys.Current(), keys.Alternate());
      } else {
        return request.may_overwrite ? sort(stream, storage, bytes, keys, values)
                                     : sort(stream, storage, bytes, keys.Current(), keys.Alternate(), values.Current(),
                                            values.Alternate());
      }
    });
    const bool agree = ValueBytes == 0 || keys.selector == values.selector;
    return !agree ? 2 : (request.may_overwrite ? static_cast<std::size_t>(keys.selector) : 1);
  }

  static constexpr bool is_descending = IsDescending;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is the start of a name
#define PRIMTUNE_SORT_WITH(FUNCTIONS, MAY_CAPTURE, ...)                                                                \
  AsCubs<Pairs>::run(request, MAY_CAPTURE, [&](cudaStream_t stream, auto&&... front) {                                 \
    if constexpr (Pairs::has_values && AsCubs<Pairs>::is_descending) {                                                 \
      return FUNCTIONS##PairsDescending(front..., __VA_ARGS__, stream);                                                \
    } else if constexpr (Pairs::has_values) {                                                                          \
      return FUNCTIONS##Pairs(front..., __VA_ARGS__, stream);                                                          \
    } else if constexpr (AsCubs<Pairs>::is_descending) {                                                               \
      return FUNCTIONS##KeysDescending(front..., __VA_ARGS__, stream);                                                 \
    } else {                                                                                                           \
      return FUNCTIONS##Keys(front..., __VA_ARGS__, stream);                                                           \
    }                                                                                                                  \
  })
// NOLINTEND(bugprone-macro-parentheses)

struct ByRadix : OnAGpu {
  template <class Policy, class Pairs> static std::size_t sort(const Request& request) {
    return PRIMTUNE_SORT_WITH(cub::DeviceSegmentedRadixSort::Sort, true, request.items, request.segments,
                              request.begins, request.ends, request.begin_bit, request.end_bit);
  }
};

// Stock's has no order for NaNs in a short segment, so this is for builds with the headers. A captured call of few
// segments would run stock.
struct BySize : OnAGpu {
  static constexpr bool takes_bits = false;

  template <class Policy, class Pairs> static std::size_t sort(const Request& request) {
    return PRIMTUNE_SORT_WITH(cub::DeviceSegmentedSort::StableSort, request.segments > most_ungrouped_segments,
                              request.items, request.segments, request.begins, request.ends);
  }
};

} // namespace primtune::native::sort::testing
