// CUB's reduction agent as DeviceSegmentedReduce instantiates it for 32-bit offsets: a block for each segment.
#pragma once

#include "../common/extremes.cuh"
#include "reduction.cuh"

namespace primtune {

// Reads as CUB's ArgIndexInputIterator does, which does not compile under NVRTC in every version.
template <class T> struct indexed : ::cuda::std::iterator_traits<const cub::KeyValuePair<int, T>*> {
  const T* items;
  int index;

  __device__ indexed(const T* first, int at) : items(first), index(at) {}
  __device__ indexed operator+(int distance) const { return indexed(items, index + distance); }
  __device__ cub::KeyValuePair<int, T> operator[](int distance) const {
    return {index + distance, items[index + distance]};
  }
};

template <class T, class Op> struct segmented_reduce_kernel {
  using accum = detail::reduced_t<T, Op>;
  using total = detail::total_t<T, Op>;
  using input = detail::if_t<detail::finds_index<Op>, indexed<T>, const T*>;
  using stock = typename cccl::stock_reduction<accum, int, Op>::first_pass;

  __device__ static total of_nothing(const total& given) {
    if constexpr (detail::finds_index<Op>) {
      return {1, extreme<T>(detail::is_same<Op, argmin>)};
    } else {
      return initial_value_of<T, Op>(&given);
    }
  }

  __device__ static total finished(accum folded, int begin, const total& given) {
    if constexpr (detail::finds_index<Op>) {
      return {folded.key - begin, folded.value};
    } else {
      return static_cast<T>(Op{}(of_nothing(given), folded));
    }
  }

  template <class Policy> struct with {
    using agent = cccl::reduce_agent<Policy, input, int, Op, accum>;
    using storage = typename agent::TempStorage;
    static constexpr int threads = Policy::BLOCK_THREADS;
    static constexpr int shared_bytes = sizeof(storage);

    __device__ static void run(storage& shared, input values, total* totals, const int* begins, const int* ends,
                               total given) {
      const int begin = begins[blockIdx.x];
      const int end = ends[blockIdx.x];
      // One store for both cases would get other registers than CUB's kernel does.
      if (begin == end) {
        if (threadIdx.x == 0) {
          totals[blockIdx.x] = of_nothing(given);
        }
        return;
      }
      const accum folded = agent(shared, values, Op{}).ConsumeRange(begin, end);
      if (threadIdx.x == 0) {
        totals[blockIdx.x] = finished(folded, begin, given);
      }
    }
  };
};

} // namespace primtune

#define PRIMTUNE_SHARED_KERNELS

// The parameters have CUB's types. With void pointers, many policies get other registers.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define PRIMTUNE_KERNELS(NAME)                                                                                         \
  extern "C" __global__ void __launch_bounds__(primtune::NAME::threads)                                                \
      main_##NAME(primtune::kernel::input values, primtune::kernel::total* totals, const int* begins, const int* ends, \
                  primtune::kernel::total given) {                                                                     \
    primtune::run_pass<primtune::NAME>(values, totals, begins, ends, given);                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)
