// What a block's threads do together, whether they own a segment or help with it.
#pragma once

#include "batch.cuh"
#include "board.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::reduction {

// How a segment is cut. It depends on nothing but the length and the plan, so it does not matter who folds a part.
template <class Length> struct Parts {
  Length length;
  int bits;

  PRIMTUNE_DEVICE Parts(Length of, const Plan& plan) : length(of), bits(plan.part_bits) {
    while ((length - 1) >> bits >= most_parts) {
      ++bits;
    }
  }

  [[nodiscard]] PRIMTUNE_DEVICE int count() const { return static_cast<int>((length - 1) >> bits) + 1; }

  // With `left` parts to go.
  [[nodiscard]] PRIMTUNE_DEVICE Task task(long first, int left, int slot) const {
    const int part = count() - left;
    const Length before = static_cast<Length>(part) << bits;
    return {first + place(before), left <= 0 ? 0 : min(length - before, Length{1} << bits), part, slot, no_segment};
  }
};

template <class Shape, class Job> class Block {
  using T = TotalOf<Job>;
  using Length = typename Job::Length;

public:
  PRIMTUNE_DEVICE Block(Job& job, Shared<Shape, Job>& shared) : job_(job), shared_(shared) {}

  // The first warp runs `decide`, and its first lane has the answer. A barrier must come before the next call.
  template <class Decide> PRIMTUNE_DEVICE Task decided(Decide decide) {
    if (warp() == 0) {
      if (const Task task = decide(); lane() == 0) {
        shared_.task = task;
      }
    }
    __syncthreads();
    return shared_.task;
  }

  PRIMTUNE_DEVICE T fold_range(long first, Length length) {
    T own{};
    if constexpr (has_vectors<typename Job::Input>) {
      if (length >= fewest_for_vectors<Shape::threads, typename Job::Input>) {
        own = reduction::fold_vectors<Shape::loads, Shape::threads>(job_, job_.in + first, length);
      } else if (threadIdx.x < length) {
        constexpr int most = ((fewest_for_vectors<Shape::threads, typename Job::Input> - 2) / Shape::threads) + 1;
        own = reduction::fold_items<most, Shape::threads>(job_, first + threadIdx.x,
                                                          static_cast<int>(length - threadIdx.x));
      }
    } else if (threadIdx.x < length) {
      own = reduction::fold_stripe<Shape::loads, Shape::threads>(job_, first, length, static_cast<int>(threadIdx.x));
    }
    return fold_threads(own, static_cast<int>(min(length, Length{Shape::threads})));
  }

  // Of the first so many threads, in their order. All get it.
  PRIMTUNE_DEVICE T fold_threads(T own, int threads) {
    const int lanes = min(threads - (warp() * warp_size), int{warp_size});
    own = reduction::fold_onwards(job_, own, lanes - lane(), warp_size);
    turn_ = 1 - turn_;
    if (lane() == 0) {
      shared_.warp_totals[turn_][warp()] = Pieces<T>::of(own);
    }
    __syncthreads();
    const int warps = (threads + warp_size - 1) / warp_size;
    own = shared_.warp_totals[turn_][lane() % Shape::warps].value();
    return native::from_lane(reduction::fold_onwards(job_, own, warps - lane(), Shape::warps), 0);
  }

private:
  Job& job_;
  Shared<Shape, Job>& shared_;
  int turn_ = 0;
};

} // namespace primtune::native::reduction
// NOLINTEND(readability-redundant-typename)
