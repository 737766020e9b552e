// A scan's two passes over a warp's staged items: one for each lane's total, and one from the prefix of its span.
// `count` is how many items there are from the lane's span on.
#pragma once

#include "folds.cuh"

namespace primtune::native {

// Each lane goes through its span twice.
template <class T, class Policy, class Op, bool = may_read_arrays<Op>> struct ScanPasses {
  static PRIMTUNE_DEVICE T total(Staged<T, Policy>& staged, int count, Fold<T, Op>& fold) {
    const int own = lane() * Policy::items;
    T total = staged.chunk_at(own)[0];
#pragma unroll
    for (int first = 0; first < Policy::items; first += Chunk<T>::size) {
      auto chunk = staged.chunk_at(own + first);
#pragma unroll
      for (int i = 0; i < Chunk<T>::size; ++i) {
        if (first + i > 0 && first + i < count) {
          total = fold(total, chunk[i]);
        }
      }
    }
    return total;
  }

  template <bool IsInclusive>
  static PRIMTUNE_DEVICE void rescan(Staged<T, Policy>& staged, int count, Fold<T, Op>& fold, T running,
                                     bool has_no_prefix) {
    const int own = lane() * Policy::items;
#pragma unroll
    for (int first = 0; first < Policy::items; first += Chunk<T>::size) {
      auto chunk = staged.chunk_at(own + first);
#pragma unroll
      for (int i = 0; i < Chunk<T>::size; ++i) {
        const T before = running;
        if (first + i == 0 && has_no_prefix) {
          running = chunk[i];
        } else if (first + i < count) {
          running = fold(running, chunk[i]);
        }
        chunk[i] = IsInclusive ? T(running) : T(before);
      }
      staged.put_chunk(own + first, chunk);
    }
  }
};

// A lane goes through only the last item of each group in its span. The others are folded with the lanes side by side.
template <class T, class Policy, class Op> struct ScanPasses<T, Policy, Op, true> {
  static constexpr int group = group_size<T, Policy>;

  static PRIMTUNE_DEVICE T total(Staged<T, Policy>& staged, int count, Fold<T, Op>& fold) {
    native::fold_groups(staged, from_lane(count, 0), [](int /*first*/) { return 0U; }, fold);
    T total = staged[end_of(0)];
#pragma unroll
    for (int first = group; first < Policy::items; first += group) {
      if (first < count) {
        total = fold(total, staged[end_of(first)]);
      }
    }
    return total;
  }

  template <bool IsInclusive>
  static PRIMTUNE_DEVICE void rescan(Staged<T, Policy>& staged, int count, Fold<T, Op>& fold, T running,
                                     bool has_no_prefix) {
    const T before_warp = running; // in the first lane, which alone needs it
#pragma unroll
    for (int first = 0; first < Policy::items; first += group) {
      if (first < count) {
        running = first == 0 && has_no_prefix ? staged[end_of(first)] : fold(running, staged[end_of(first)]);
        staged.put(end_of(first), running);
      }
    }
    __syncwarp();
    const int size = from_lane(count, 0);
    // Backwards, since an exclusive scan moves each result one place on.
#pragma unroll
    for (int round = (Policy::items / group) - 1; round >= 0; --round) {
      const int first = ((round * warp_size) + lane()) * group;
      const T before = first == 0 ? T(before_warp) : staged[first - 1];
      __syncwarp();
#pragma unroll
      for (int i = group - 2; i >= 0; --i) {
        if (first + i < size && !(first == 0 && has_no_prefix)) {
          staged.put(first + i + (IsInclusive ? 0 : 1), fold(before, staged[first + i]));
        }
      }
      if constexpr (!IsInclusive) {
        staged.put(first, before);
      }
    }
  }

private:
  // Where the group's total lies, even if the input ends within it.
  static PRIMTUNE_DEVICE int end_of(int first) { return (lane() * Policy::items) + first + group - 1; }
};

} // namespace primtune::native
