// The kernel of a JIT-compiled variant of the segmented reduction.
#pragma once

#include "../common/extremes.cuh"
#include "../common/first_total.cuh"
#include "../common/segment_bounds.cuh"
#include "entry.cuh"

#include <primtune/detail/reduce_row.cuh>
#include <primtune/native/segmented_reduce/kernel.cuh>

namespace primtune::native {

// Reads as CUB's ArgIndexInputIterator does, which does not compile under NVRTC in every version.
template <class T> struct ItemsWithPlaces {
  const T* items;
  int first;

  __device__ ItemsWithPlaces operator+(long distance) const { return {items, first + static_cast<int>(distance)}; }
  __device__ cub::KeyValuePair<int, T> operator[](long distance) const {
    const int key = (*this + distance).first;
    return {key, items[key]};
  }
};

template <class T> inline constexpr bool reduction::has_places<ItemsWithPlaces<T>, int> = true;

template <class T> struct reduction::ItemsUnder<ItemsWithPlaces<T>> {
  static constexpr bool exists = true;
  __device__ static const T* of(const ItemsWithPlaces<T>& in) { return in.items + in.first; }
};

// The job has the types that CUB's public API gives its kernel.
template <class T, class Op, class Offset = offset32> struct segmented_reduce_call {
  using Total = detail::reduced_t<item_t<T>, Op>;
  using Bounds = bounds_t<T, Offset>;

  __device__ static auto job(BufferList buffers, [[maybe_unused]] u64 items) {
    const Bounds begins = segment_bounds<T, Offset>::begins(buffers.at[1]);
    if constexpr (detail::finds_index<Op>) {
      return reduction::Reduction<Total, int, ItemsWithPlaces<T>, Total*, Bounds, Bounds, Op,
                                  reduction::OnlyIfEmpty<Total>>{begins,
                                                                 begins + 1,
                                                                 {static_cast<const T*>(buffers.at[0]), 0},
                                                                 static_cast<Total*>(buffers.at[2]),
                                                                 Op{},
                                                                 {Total(1, extreme<T>(detail::is_same<Op, argmin>))}};
    } else {
      return reduction::Reduction<Total, segment_offset_t<Offset>, input_t<T>, output_t<T>, Bounds, Bounds, Op,
                                  item_t<T>>{
          begins, begins + 1,          operand<T>::input(buffers.at[0], items), operand<T>::output(buffers.at[2]),
          Op{},   first_total<T, Op>()};
    }
  }
};

template <class Call, class Shape>
__device__ void reduce_buffers(BufferList buffers, u64 items, const reduction::Plan& plan) {
  __shared__ reduction::Shared<Shape, JobOf<Call>> shared;
  auto job = Call::job(buffers, items);
  reduction::run_block(job, plan, shared);
}

} // namespace primtune::native

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and numbers
// The other arguments are those of a Policy. The including source defines jit_call first.
#define PRIMTUNE_REDUCTION(NAME, ...)                                                                                  \
  namespace primtune::native {                                                                                         \
  using NAME = reduction::Policy<__VA_ARGS__>::Kernel;                                                                 \
  __device__ int* facts_##NAME = &facts<sizeof(reduction::Shared<NAME, JobOf<jit_call>>), __VA_ARGS__>;                \
  extern "C" __global__ void __launch_bounds__(NAME::threads, NAME::resident_blocks) main_                             \
      ##NAME(BufferList buffers, u64 items, reduction::Plan plan) {                                                    \
    reduce_buffers<jit_call, NAME>(buffers, items, plan);                                                              \
  }                                                                                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
