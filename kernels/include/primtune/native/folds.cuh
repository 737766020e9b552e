// Folds a warp's staged items in place, along their runs. A set bit of `heads` is an item that starts a run.
#pragma once

#include "staging.cuh"

namespace primtune::native {

// Of `Items` from `first`, of which `count` may be folded. It returns the last of the folds.
template <int Items, class T, class Policy, class Op>
PRIMTUNE_DEVICE T fold_runs(Staged<T, Policy>& staged, int first, int count, unsigned heads, Fold<T, Op>& fold) {
  T running = staged.chunk_at(first)[0];
#pragma unroll
  for (int done = 0; done < Items; done += Chunk<T>::size) {
    auto chunk = staged.chunk_at(first + done);
#pragma unroll
    for (int i = 0; i < Chunk<T>::size; ++i) {
      if (done + i == 0 || ((heads >> (done + i)) & 1U) != 0) {
        running = chunk[i];
      } else if (done + i < count) {
        running = fold(running, chunk[i]);
      }
      chunk[i] = running;
    }
    staged.put_chunk(first + done, chunk);
  }
  return running;
}

// A span is a whole number of groups, and a group of chunks.
template <class T, class Policy>
inline constexpr int group_size = Chunk<T>::size > 4       ? Chunk<T>::size
                                  : Policy::items % 4 == 0 ? 4
                                  : Policy::items % 2 == 0 ? 2
                                                           : 1;

// Each group on its own, with neighbouring lanes on neighbouring groups. `heads_from` is given a group's first place.
template <class T, class Policy, class Op, class Heads>
PRIMTUNE_DEVICE void fold_groups(Staged<T, Policy>& staged, int size, Heads heads_from, Fold<T, Op>& fold) {
  constexpr int group = group_size<T, Policy>;
#pragma unroll
  for (int round = 0; round < Policy::items / group; ++round) {
    const int first = ((round * warp_size) + lane()) * group;
    native::fold_runs<group>(staged, first, size - first, heads_from(first), fold);
  }
  __syncwarp();
}

} // namespace primtune::native
