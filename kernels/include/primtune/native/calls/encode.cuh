// The arguments of CUB's call, in its order, as a native job.
#pragma once

#include "../run_lengths.cuh"
#include "single_pass.cuh"

namespace primtune::native::encode {

struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  template <class Offset, class Key, class Ones, class Length, class Count, class Equality, class Op>
  static RunLengths<Key, EncodedRuns<Key, Length, Count>, Offset> of(Offset items, const Key* keys, Key* unique,
                                                                     Ones /*ones*/, Length* lengths, Count* runs,
                                                                     Equality /*equal*/, Op /*sum*/) {
    return {keys, {unique, lengths, runs}, items};
  }
};

} // namespace primtune::native::encode
