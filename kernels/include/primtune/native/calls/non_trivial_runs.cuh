// The arguments of CUB's call, in its order, as a native job.
#pragma once

#include "../run_lengths.cuh"
#include "single_pass.cuh"

namespace primtune::native::non_trivial_runs {

struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  template <class Offset, class Key, class Start, class Length, class Count, class Equality>
  static RunLengths<Key, LongRuns<Start, Length, Count>, Offset> of(Offset items, const Key* keys, Start* starts,
                                                                    Length* lengths, Count* runs, Equality /*equal*/) {
    return {keys, {starts, lengths, runs}, items};
  }
};

} // namespace primtune::native::non_trivial_runs
