// CUB's reduction agent with a block for each segment, on a stand-in. Its iterators are made in the kernel, whereas
// segmented_reduce.cuh must take its arrays exactly as CUB's kernel does.
#pragma once

#include "../common/first_total.cuh"
#include "../common/segment_bounds.cuh"
#include "reduction.cuh"

namespace primtune {

template <class T, class Op, class Offset = offset32> struct segmented_stand_in_kernel {
  using accum = item_t<T>;
  using index = segment_offset_t<Offset>;
  using stock = typename cccl::stock_reduction<accum, index, Op>::first_pass;

  template <class Policy> struct with {
    using agent = cccl::reduce_agent<Policy, input_t<T>, index, Op, accum>;
    using storage = typename agent::TempStorage;
    static constexpr int threads = Policy::BLOCK_THREADS;
    static constexpr int shared_bytes = sizeof(storage);

    __device__ static void run(storage& shared, const void* values, void* totals, const void* begins, const void* ends,
                               u64 items) {
      const index begin = segment_bounds<T, Offset>::begins(begins)[blockIdx.x];
      const index end = segment_bounds<T, Offset>::begins(ends)[blockIdx.x];
      if (begin == end) {
        if (threadIdx.x == 0) {
          operand<T>::output(totals)[blockIdx.x] = first_total<T, Op>();
        }
        return;
      }
      const accum folded = agent(shared, operand<T>::input(values, items), Op{}).ConsumeRange(begin, end);
      if (threadIdx.x == 0) {
        operand<T>::output(totals)[blockIdx.x] = Op{}(first_total<T, Op>(), folded);
      }
    }
  };
};

} // namespace primtune

#define PRIMTUNE_SHARED_KERNELS

// The int is where segmented_reduce.cuh's kernel takes a user's initial value.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define PRIMTUNE_KERNELS(NAME)                                                                                         \
  extern "C" __global__ void __launch_bounds__(primtune::NAME::threads)                                                \
      main_##NAME(const void* values, void* totals, const void* begins, const void* ends, int, primtune::u64 items) {  \
    primtune::run_pass<primtune::NAME>(values, totals, begins, ends, items);                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)
