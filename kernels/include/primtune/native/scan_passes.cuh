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

// A lane goes through only the last item of each group in its span, once. All else is folded with the lanes side by
// side.
template <class T, class Policy, class Op> struct ScanPasses<T, Policy, Op, true> {
  static constexpr int group = group_size<T, Policy>;

  // It leaves the fold of the span so far at the end of each group, even if the input ends within that.
  static PRIMTUNE_DEVICE T total(Staged<T, Policy>& staged, int count, Fold<T, Op>& fold) {
    native::fold_groups(staged, from_lane(count, 0), [](int /*first*/) { return 0U; }, fold);
    const int first_end = (lane() * Policy::items) + group - 1;
    T total = staged[first_end];
#pragma unroll
    for (int first = group; first < Policy::items; first += group) {
      if (first < count) {
        total = fold(total, staged[first_end + first]);
        staged.put(first_end + first, total);
      }
    }
    return total;
  }

  template <bool IsInclusive>
  static PRIMTUNE_DEVICE void rescan(Staged<T, Policy>& staged, int count, Fold<T, Op>& fold, T prefix,
                                     bool has_no_prefix) {
    const int size = from_lane(count, 0);
    const int first_with_a_prefix = from_lane(has_no_prefix ? Policy::items : 0, 0);
    // Backwards, since a group reads the end of the one before it.
#pragma unroll 1
    for (int first = ((Policy::items - group) * warp_size) + (lane() * group); first >= 0; first -= warp_size * group) {
      const T before_span = native::from_lane(prefix, first / Policy::items);
      const bool has_prefix = first >= first_with_a_prefix;
      T before = before_span;
      if (first % Policy::items != 0 && first < size) {
        before = has_prefix ? fold(before_span, staged[first - 1]) : staged[first - 1];
      }
      __syncwarp();
      if (IsInclusive && has_prefix && first < size) {
        staged.put(first + group - 1, fold(before_span, staged[first + group - 1]));
      }
#pragma unroll
      for (int i = group - 2; i >= 0; --i) {
        if (first + i < size && (has_prefix || first > 0)) {
          staged.put(first + i + (IsInclusive ? 0 : 1), fold(before, staged[first + i]));
        }
      }
      if constexpr (!IsInclusive) {
        staged.put(first, before);
      }
    }
  }
};

} // namespace primtune::native
