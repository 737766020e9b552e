// CUB's reduction agent as DeviceReduce::Reduce instantiates it for a 32-bit item count. A row is the policy of the
// first pass, which leaves a total for each block. The last pass folds those, and stays stock.
#pragma once

#include "reduction.cuh"

namespace primtune {

// In a struct as CUB's kernel gets them, since two plain parameters compile to other code.
struct work_share {
  u32 items;
  int blocks;
};

template <class T, class Op> struct reduce_kernel {
  using accum = detail::reduced_t<T, Op>;
  using policies = cccl::stock_reduction<accum, u32, Op>;
  using stock = typename policies::first_pass;

  template <class Policy> struct with {
    using agent = cccl::reduce_agent<Policy, const T*, u32, Op, accum>;
    using storage = typename agent::TempStorage;
    static constexpr int threads = Policy::BLOCK_THREADS;
    static constexpr int shared_bytes = sizeof(storage);

    __device__ static void run(storage& shared, const void* input, void* totals, const work_share& work) {
      cub::GridEvenShare<u32> share;
      share.num_items = work.items;
      share.grid_size = work.blocks;
      const accum total = agent(shared, static_cast<const T*>(input), Op{}).ConsumeTiles(share);
      if (threadIdx.x == 0) {
        static_cast<accum*>(totals)[blockIdx.x] = total;
      }
    }
  };

  struct last_pass {
    using agent = cccl::reduce_agent<typename policies::last_pass, accum*, int, Op, accum>;
    using storage = typename agent::TempStorage;
    static_assert(policies::last_pass::BLOCK_THREADS == 256, "the host launches the last pass with 256 threads");

    __device__ static void run(storage& shared, void* totals, void* output, int count, const void* given) {
      T result = initial_value_of<T, Op>(given);
      if (count > 0) {
        result = static_cast<T>(Op{}(result, agent(shared, static_cast<accum*>(totals), Op{}).ConsumeRange(0, count)));
      }
      if (threadIdx.x == 0) {
        *static_cast<T*>(output) = result;
      }
    }
  };
};

} // namespace primtune

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define PRIMTUNE_SHARED_KERNELS                                                                                        \
  extern "C" __global__ void __launch_bounds__(256, 1)                                                                 \
      last_pass(void* totals, void* output, int count, primtune::given_bytes given) {                                  \
    primtune::run_pass<primtune::kernel::last_pass>(totals, output, count, given.bytes);                               \
  }

#define PRIMTUNE_KERNELS(NAME)                                                                                         \
  extern "C" __global__ void __launch_bounds__(primtune::NAME::threads)                                                \
      main_##NAME(const void* input, void* totals, primtune::work_share work) {                                        \
    primtune::run_pass<primtune::NAME>(input, totals, work);                                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)
