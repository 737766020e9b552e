// A scan by key's two passes over a warp's staged values: one for the fold of each span's last run, and one from the
// run that reaches the span. `count` is how many items there are from the lane's span on, and a set bit of `heads` is
// an item that begins a run.
#pragma once

#include "span.cuh"

namespace primtune::native {

// Each lane goes through its span twice.
template <class T, class Policy, class Op, bool = may_read_arrays<Op>> struct KeyedPasses {
  static PRIMTUNE_DEVICE T last_run(Staged<T, Policy>& staged, int count, unsigned heads, Fold<T, Op>& fold) {
    const int own = lane() * Policy::items;
    const int head = last_head(heads);
    T total = staged[own + head];
#pragma unroll
    for (int first = 0; first < Policy::items; first += Chunk<T>::size) {
      auto chunk = staged.chunk_at(own + first);
#pragma unroll
      for (int i = 0; i < Chunk<T>::size; ++i) {
        if (first + i > head && first + i < count) {
          total = fold(total, chunk[i]);
        }
      }
    }
    return total;
  }

  template <class Init>
  static PRIMTUNE_DEVICE void rescan(Staged<T, Policy>& staged, int count, unsigned heads, Fold<T, Op>& fold, T running,
                                     Init& initial) {
    const int own = lane() * Policy::items;
#pragma unroll
    for (int first = 0; first < Policy::items; first += Chunk<T>::size) {
      auto chunk = staged.chunk_at(own + first);
#pragma unroll
      for (int i = 0; i < Chunk<T>::size; ++i) {
        if (first + i < count) {
          const bool is_head = has_bit(heads, first + i);
          const T earlier = running;
          running = is_head ? T(chunk[i]) : fold(earlier, chunk[i]);
          chunk[i] = native::output_of(is_head, earlier, running, initial, fold.op);
        }
      }
      staged.put_chunk(own + first, chunk);
    }
  }
};

// A lane goes through only the last item of each group in its span, once. All else is folded with the lanes side by
// side.
template <class T, class Policy, class Op> struct KeyedPasses<T, Policy, Op, true> {
  static constexpr int group = group_size<T, Policy>;

  // A group's last slot gets its run's fold within the span, even if the input ends earlier in the group. The other
  // slots get that within the group.
  static PRIMTUNE_DEVICE T last_run(Staged<T, Policy>& staged, int count, unsigned heads, Fold<T, Op>& fold) {
    const auto heads_from = [heads](int first) {
      return from_lane(heads, first / Policy::items) >> (first % Policy::items);
    };
    native::fold_groups(staged, from_lane(count, 0), heads_from, fold);
    const int first_end = (lane() * Policy::items) + group - 1;
    T total = staged[first_end];
#pragma unroll
    for (int first = group; first < Policy::items; first += group) {
      if (first < count) {
        const bool has_a_head = bits_through(heads >> first, group - 1) != 0;
        total = has_a_head ? staged[first_end + first] : fold(total, staged[first_end + first]);
        staged.put(first_end + first, total);
      }
    }
    return total;
  }

  template <class Init>
  static PRIMTUNE_DEVICE void rescan(Staged<T, Policy>& staged, int count, unsigned own_heads, Fold<T, Op>& fold,
                                     T own_prefix, Init& initial) {
    const int size = from_lane(count, 0);
    // Backwards, since a group reads the end of the one before it.
#pragma unroll 1
    for (int first = ((Policy::items - group) * warp_size) + (lane() * group); first >= 0; first -= warp_size * group) {
      const unsigned heads = from_lane(own_heads, first / Policy::items);
      const T before_span = native::from_lane(own_prefix, first / Policy::items);
      const int within = first % Policy::items;
      T before = before_span;
      if (within != 0 && first < size) {
        before = bits_through(heads, within - 1) != 0 ? staged[first - 1] : fold(before_span, staged[first - 1]);
      }
      __syncwarp();
      T earlier = before;
#pragma unroll
      for (int i = 0; i < group; ++i) {
        if (first + i < size) {
          const bool is_last = i + 1 == group;
          T through = staged[first + i];
          if ((is_last ? bits_through(heads, within + i) : bits_through(heads >> within, i)) == 0) {
            through = fold(is_last ? before_span : T(before), through);
          }
          staged.put(first + i, native::output_of(has_bit(heads, within + i), earlier, through, initial, fold.op));
          earlier = through;
        }
      }
    }
  }
};

} // namespace primtune::native
